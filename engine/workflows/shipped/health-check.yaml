# To change it, copy this file to $HERMES_HOME/agel_comp/workflows/.
description: Watch disk, memory and load, and call on the agent only when something is wrong
kind: job
initial: healthy
states:
  healthy:
    transitions:
      - on: tick
        to: checking

  checking:
    # Percentages. The disk is the fuller of the root's and the home's, and load is per core, over 15 minutes.
    measure: |
      export LC_ALL=C
      df -P / ~ | awk 'NR > 1 && match($0, /[0-9]+%/) { used = substr($0, RSTART) + 0; if (used >= most) most = used }
                       END { print "disk=" most }'
      if [ -r /proc/meminfo ]; then
        awk '/^MemTotal/ { all = $2 } /^MemAvailable/ { printf "memory=%.0f\n", 100 - 100 * $2 / all }' /proc/meminfo
      fi
      { cut -d ' ' -f 3 /proc/loadavg 2>/dev/null || uptime; } |
        awk -v cores="$(getconf _NPROCESSORS_ONLN)" '{ printf "load=%.0f\n", 100 * $NF / cores }'
    timeout: 20s
    retries: 2
    backoff: 1s
    transitions:
      - when: measured(disk, Percent), Percent > 90
        alert: The disk is {disk}% full.
        to: alert
      - when: measured(disk, Percent), Percent > 97
        alert: Writes are about to fail.
        to: alert
      - when: measured(memory, Percent), Percent > 90
        alert: "{memory}% of memory is in use."
        to: alert
      - when: measured(load, Percent), Percent > 200
        alert: The load has been {load}% of the cores for 15 minutes.
        to: alert
      - when: \+ measured(disk, _)
        alert: "The disk could not be measured: {output}"
        to: alert
      - to: healthy
      - on: failed
        alert: The check {failure}
        to: alert
      - on: interrupted  # measuring again does no harm
        to: checking

  alert:
    transitions:
      - on: tick
        to: checking
