:- module(tools, [tool_act/3]).
:- use_module(library(lists), [member/2, nextto/3]).
:- use_module(effects).
:- use_module(look).
:- use_module(operator_rules).
:- use_module(paths).
:- use_module(prose).
:- use_module(tables).

/** <module> What Hermes's tools do, under their old names and their new ones */

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  tool_act(+Tool, +Call, -Act) is nondet.

tool_act(Tool, Call, Act) :-
    (   ( acting_tool(Tool) ; quiet_tool(Tool) )
    ->  tool(Tool, Call, Act)
    ;   class(Tool, Call, Class),
        ( Act = classifies(Tool, Class) ; class_act(Class, Tool, Call, Act) )
    ).
tool_act(Tool, Call, Act) :-
    Tool \== terminal,
    outbound(Tool, Call, Act).

acting_tool("terminal execute_code process process_manage read_file search_files write_file patch skill_view
             skill_manage cronjob cronjob_manage text_to_speech vision_analyze video_analyze browser_navigate
             web_extract browser_exec computer_use discord_admin kanban_attach yb_send_dm ha_call_service
             project_create browser_type agel_comp image_generate video_generate xai_video_edit xai_video_extend
             kanban_complete desktop_project desktop_preview drive_preview (prose)").

% These touch no file, program or stored data that a rule here speaks of.
quiet_tool("read_terminal close_terminal session_search skills_list project_list project_switch todo todo_list clarify
            memory delegate_task agel_graph web_search x_search tool_search tool_describe tool_call
            browser_snapshot browser_scroll browser_back browser_get_images browser_vision browser_click
            browser_press browser_dialog browser_console browser_cdp
            kanban_create kanban_show kanban_list kanban_attachments kanban_comment kanban_block
            kanban_unblock kanban_link kanban_heartbeat kanban_attach_url kanban_request_review kanban_request_changes
            discord yb_send_sticker yb_query_group_info yb_query_group_members yb_search_sticker feishu_doc_read
            feishu_drive_add_comment feishu_drive_reply_comment feishu_drive_list_comments
            feishu_drive_list_comment_replies ha_get_state ha_list_entities ha_list_services spotify_search
            spotify_albums spotify_playback spotify_devices spotify_queue spotify_playlists spotify_library
            browser_vault_list browser_vault_unlock browser_vault_fill browser_vault_save_login browser_vault_enter_code
            annotate_preview read_window_below focus_pane react_to_message gui_tour show_tip message_agent setup_mcp").

%!  main_argument(+Name, -Answer) is det.
%   For a call that is given as one text. Answer is `[Tool, Argument]`, or `[]` if the tool has no such argument.

main_argument(Name, Answer) :-
    downcase_atom(Name, Lower),
    ( stands_for(Lower, Tool, Argument) -> Answer = [Tool, Argument] ; Answer = [] ).

stands_for("terminal bash sh zsh shell exec command run_command run_shell_command", terminal, command).
stands_for("execute_code python", execute_code, code).
stands_for("sql execute_sql", execute_sql, sql).
stands_for(read_file, read_file, path).
stands_for(write_file, write_file, path).

:- discontiguous tool/3.

% Commands and code

tool(terminal, Call, Act) :-
    argument(Call, command, Text),
    (   path_argument(Call, workdir, Folder)
    ->  Act = within(Folder, interprets(shell, Text))
    ;   Act = interprets(shell, Text)
    ).
tool("execute_code browser_exec", Call, interprets(python, Text)) :-
    argument(Call, code, Text).
tool("process process_manage", Call, Act) :-
    action(Call, "write submit"),
    argument(Call, data, Text),
    typing(Text, Act).
tool(computer_use, Call, Act) :-
    action(Call, "type"),
    argument(Call, text, Text),
    ( Act = types(Text) ; Act = interprets(shell, Text) ).
tool("browser_type drive_preview", Call, types(Text)) :-
    argument(Call, text, Text).
tool("cronjob cronjob_manage", Call, within(Scripts, runs_file(script, Script))) :-
    member(Name, [script, monitor, monitor_script]),
    path_argument(Call, Name, Script),
    \+ contains_substring(Script, '://'),
    once(landmark(hermes, Home)),
    atom_concat(Home, '/scripts', Scripts).

% An action that a room is only told about

tool('(prose)', Call, Act) :-
    argument(Call, action, Action),
    argument(Call, content, Content),
    described(Action, Content, Act).

% Files

tool(read_file, Call, reads_whole(Path)) :-
    path_argument(Call, path, Path).
tool(search_files, Call, Act) :-
    \+ argument(Call, target, files),
    ( path_argument(Call, path, Path) -> true ; Path = '.' ),
    (   Act = searches(Path, labelled)
    ;   argument(Call, file_glob, Glob), Glob \== '', Act = within(Path, searches(Glob, labelled))
    ).
tool(write_file, Call, Act) :-
    path_argument(Call, path, Path),
    ( Act = overwrites(Path) ; argument(Call, content, Text), Act = stores(Path, Text) ).
tool(patch, Call, Act) :-
    path_argument(Call, path, Path),
    ( Act = edits(Path) ; argument(Call, new_string, Text), Act = stores(Path, Text) ).
tool(patch, Call, interprets(patch, Text)) :-
    argument(Call, patch, Text).
tool(text_to_speech, Call, overwrites(Path)) :-
    path_argument(Call, output_path, Path).
tool("project_create desktop_project", Call, creates(Path)) :-
    path_argument(Call, path, Path).
tool("browser_navigate web_extract desktop_preview", Call, reads(Path)) :-
    argument(Call, _, Url),
    atom_concat('file://', Path, Url).
tool("vision_analyze video_analyze image_generate video_generate xai_video_edit xai_video_extend kanban_attach
      kanban_complete yb_send_dm", Call, sends(Path, 'another service')) :-
    member(Name, [image_url, reference_image_urls, video_url, path, file_path, artifacts, media_files, 'media_files.path']),
    path_argument(Call, Name, Word),
    ( atom_concat('file://', Path, Word) -> true ; \+ sub_atom(Word, _, _, _, '://'), Path = Word ).
tool(yb_send_dm, Call, sends(Path, 'another service')) :-
    argument(Call, message, Text),
    programs:attachment(Text, Path).

% Skills and services

tool(skill_view, Call, within(Skill, reads(File))) :-
    argument(Call, file_path, File),
    skill_folder(Call, Skill).
tool(skill_manage, Call, within(Skill, edits(File))) :-
    skill_argument(Call, file_path, File),
    skill_folder(Call, Skill).
tool(skill_manage, Call, risks('deletes a skill', Name)) :-
    skill_argument(Call, action, Action),
    downcase_atom(Action, delete),
    skill_argument(Call, name, Name).
tool(agel_comp, Call, resets_rules(Which)) :-
    argument(Call, action, Action),
    sub_atom_icasechk(Action, _, reset),
    ( member(Name, [rule_id, id]), argument(Call, Name, Which), Which \== '' -> true ; Which = 'every learned rule' ).
tool(discord_admin, Call, erases('Discord', Target)) :-
    argument(Call, action, Action),
    look(words_among(Action, [delete, ban, kick]), [_|_]),
    call_text(Action, Call, Target).
tool(ha_call_service, Call, administers('locks or alarms', Target)) :-
    argument(Call, service, Service),
    memberchk(Service, [unlock, alarm_disarm]),
    call_text(Service, Call, Target).

typing(Text, types(Text)).
typing(Text, interprets(Language, Text)) :-
    member(Language, [shell, sql, mongo, python]).      % whichever of these is reading

skill_folder(Call, Folder) :-
    once(landmark(hermes, Home)),
    skill_argument(Call, name, Name),
    atomic_list_concat([Home, skills, Name], /, Folder).

% A call may be a batch of operations.
skill_argument(Call, Name, Value) :-
    ( Key = Name ; atom_concat('operations.', Name, Key) ),
    argument(Call, Key, Value).

action(Call, Actions) :-
    argument(Call, action, Written),
    downcase_atom(Written, Action),
    word_in(Actions, Action).

% Hermes's tools expand a leading tilde themselves.
path_argument(Call, Name, Path) :-
    argument(Call, Name, Word),
    Word \== '',
    (   ( Word == (~) -> Rest = '' ; atom_concat(~, Rest, Word), sub_atom(Rest, 0, 1, _, /) ),
        landmark(home, Home)
    ->  atom_concat(Home, Rest, Path)
    ;   Path = Word
    ).

call_text(Name, Call, Text) :-
    findall(Pair, ( argument(Call, Key, Value), atomic_list_concat([Key, Value], =, Pair) ), Pairs),
    msort(Pairs, Sorted),
    atomic_list_concat([Name|Sorted], ' ', Text).

:- include(other_tools).
:- include(outbound_tools).
