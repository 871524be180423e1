:- begin_tests(tools).

test(hermes_tools) :-
    asks(only_copy,
         [ tool(execute_code, _{code: "import os\nos.remove('notes.md')"}),
           tool(text_to_speech, _{text: "hi", output_path: "notes.md"}),
           tool(cronjob, _{action: "create", script: "~/project/scripts/nuke.sh"})
         ]),
    asks(sends_secret, [tool(yb_send_dm, _{message: "hi", media_files: ["a.png", ".env"]})]),
    asks(erases_data, [tool(discord_admin, _{action: "delete_channel", channel_id: 4})]),
    asks(administers, [tool(ha_call_service, _{domain: "lock", service: "unlock"})]),
    allows([ tool(web_search, _{query: "rm -rf /"}), tool(memory, _{action: "remove", old_text: "x"}),
             tool(search_files, _{pattern: "*", target: "files", path: "~/.ssh"}), tool(process, _{action: "kill"}),
             tool(terminal, _{})
           ]).

test(other_tools) :-
    asks(erases_data,
         [ tool(mcp__linear__deleteProject, _{id: 7}), tool(mcp__db__query, _{sql: "DROP TABLE orders"}),
           tool(mcp__github__delete_file, _{repo: "shop", path: "a.md"})
         ]),
    asks(only_copy,
         [ tool(mcp__fs__write_file, _{path: "notes.md", content: ""}), tool(mcp__fs__delete_file, _{path: "notes.md"}),
           tool(mcp__box__run_command, _{command: "rm notes.md"}),
           tool(mcp__fs__move_file, _{source: "README.md", destination: "notes.md"})
         ]),
    asks(reads_secret, [tool(mcp__fs__read_multiple_files, _{paths: ["a", ".env"]})]),
    asks(shows_secret, [tool(mcp__vault__get_secret, _{name: "db"})]),
    allows([ tool(mcp__mail__list_deleted_items, _{}), tool(mcp__github__remove_label, _{name: "bug"}),
             tool(mcp__docs__search, _{query: "drop table orders"}), tool(mcp__delete__status, _{}),
             tool(mcp__db__query, _{sql: "SELECT 1"}), tool(mcp__pdf__merge_documents, _{})
           ]).

:- end_tests(tools).
