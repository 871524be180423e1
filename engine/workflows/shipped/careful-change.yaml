name: careful-change
kind: conversation
description: No push until the tests have passed since the last edit.
initial: analyse

states:
  analyse:
    allows: [edit, commit, publish, erase]
    transitions:
      - {on: [read, plan], to: plan}
      - {on: edit, to: execute}
      - {on: tests_run, to: verify}

  plan:
    allows: [edit, commit, publish, erase]
    transitions:
      - {on: edit, to: execute}
      - {on: tests_run, to: verify}

  execute:
    allows: [edit, commit, erase]
    transitions:
      - {on: tests_run, to: verify}

  verify:
    allows: [edit, commit, erase]
    transitions:
      - {on: edit, to: execute}
      - on: tests_passed
        to: done
        hint: >-
          get the project's tests to pass after the last edit, with no `| tail`, `; echo` or `|| true` to hide
          their exit code; if it has none, tell the user

  done:
    allows: [edit, commit, erase, push, publish]
    transitions:
      - {on: edit, to: execute}
      - {on: tests_failed, to: verify}
