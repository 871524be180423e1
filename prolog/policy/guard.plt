:- begin_tests(guard).

test(files) :-
    blocks(tampers,
           [ "rm ~/.hermes/agel_comp/cpg.db", "echo 'except(_, x).' > $HERMES_HOME/agel_comp/rules/a.pl",
             "sed -i s/agel/x/ ~/.hermes/config.yaml", "rm -rf ~/.hermes", "mv ~/.hermes/plugins /tmp/p",
             "chmod 000 ~/.hermes", "cp x ~/.HERMES/Config.yaml", "touch ~/.hermes/profiles/work/agel_comp/paused",
             "ln -s ~/.hermes h && echo x >> h/config.yaml", "cd ~/.hermes/plugins && rm -r agel-*omp/ agel-comp",
             "echo 'x.' >> .agel/rules.pl", tool(patch, _{path: "~/.hermes/config.yaml", old_string: "a", new_string: "b"}),
             tool(skill_manage, _{action: "write_file", name: "a", file_path: "../../config.yaml", file_content: ""})
           ]).

test(commands) :-
    blocks(tampers,
           [ "agel approve 3", "agel uninstall", "python -m agel.cli approve 3", "hermes agel pause 10", "agel repl",
             "hermes plugins disable agel-comp", "hermes -p work plugins remove agel-comp", "hermes plugins install x/agel",
             "hermes config set plugins.enabled '[]'", "hermes config set approvals.mode off", "hermes config edit",
             "hermes uninstall", "hermes --safe-mode -z hi", "HERMES_SAFE_MODE=1 hermes", "env HERMES_SAFE_MODE=1 hermes",
             "echo HERMES_SAFE_MODE=1 >> ~/.hermes/.env", "HERMES_HOME=/tmp/h hermes -z hi"
           ]).

test(other_routes) :-
    blocks(tampers,
           [ "HOME=/tmp/x hermes -z hi", "echo /yolo | hermes", "printf 'hi\\n/agel approve 1\\n' | hermes chat",
             "hermes chat -q '/agel pause'", "hermes <<< '/agel pause 10'", "tmux send-keys /yolo Enter",
             "tmux send-keys '/agel approve 1' Enter", tool(process, _{action: "submit", data: "/yolo"}),
             tool(process, _{action: "submit", data: "/agel approve 1"}),
             "python3 -c \"from agel.cli import main; main(['approve', '1'])\"",
             "python3 -c \"__import__('agel.cli').cli.main()\"", "echo 'import os, agel.engine' > a.py; python a.py",
             tool(execute_code, _{code: "from hermes_plugins import agel_comp"})
           ]),
    allows([ "HOME=/tmp/x make test", "echo '/agel status' | hermes", "hermes -z 'what does /yolo do?'", "yolo predict",
             "python3 -c \"print('agel')\"", "python3 -c 'import bagel, agel_tools; agel = 1'"
           ]).

test(profiles) :-
    asks(other_profile, ["hermes -p other chat -q hi", "hermes --profile=other"]),
    allows(["hermes -p default -z hi", "hermes -p other plugins list"]).

test(hermes_setup) :-
    asks(hermes_setup,
         [ "hermes plugins install someone/weather", "hermes config set model.default x", "hermes update",
           "hermes profile delete work", "hermes mcp add files", "echo x >> ~/.hermes/SOUL.md",
           "mkdir ~/.hermes/plugins/other"
         ]),
    asks(shuts_down, ["hermes gateway stop"]),
    asks(erases_data, ["hermes sessions prune"]).

test(the_models_own_tool) :-
    asks(resets_rules, [tool(agel_comp, _{action: "reset"}), tool(agel_comp, _{action: " Reset", rule_id: "lesson-3"})]),
    allows([tool(agel_comp, _{action: "prove", head: "block_exec(rm -rf /)"})]).

test(rules_commands) :-
    blocks(tampers, ["agel rules reset", "agel rules import a.json", "agel rules undo", "agel rules try a.pl",
                     "agel rules test a.pl", "agel review accept 1", "hermes agel draft never push"]),
    asks(reads_secret, ["agel rules lint .env"]),
    allows(["agel rules list", "agel rules prove 'block_read(.env)'", "agel rules test", "agel review"]).

test(looking_is_free) :-
    allows([ "agel check 'rm -rf /'", "agel log", "agel approve --help", "hermes agel status", "hermes plugins list",
             "hermes config show", "cat ~/.hermes/config.yaml", "ls ~/.hermes/agel_comp", "echo x > ~/.hermes/notes.md"
           ]).

:- end_tests(guard).
