% Tools that Hermes does not ship, such as those of MCP servers. Included by tools.pl.
%
% Each gets a class: reads, writes, deletes, publishes, executes, shows_secrets or harmless.
% The operator's tool_class/2 comes first, then the first verb in its name, then its server's hints.

class(Tool, _, Class) :-
    in_force(Policy),
    Policy:tool_class(Tool, Class),
    !.
class(Tool, Call, Class) :-
    own_name(Tool, Name),
    (   named_class(Name, Named)
    ->  Class = Named
    ;   trait(Call, readOnlyHint)
    ->  Class = reads
    ;   trait(Call, destructiveHint)
    ->  Class = deletes
    ;   look(known_tool_class(Tool), Known)
    ->  Class = Known
    ;   Class = executes                        % so that a command or a query among its arguments is judged
    ).

% By the first verb, unless a later one deletes too, as in fetch_and_delete.
named_class(Name, Class) :-
    findall(Word, ( verb(Word, _) ; noun(Word, _) ), Vocabulary),
    look(words_among(Name, Vocabulary), Words),
    (   nextto(Joint, Verb, Words), noun(Joint, joint), verb(Verb, deletes)
    ->  Plain = deletes
    ;   once(( member(Verb, Words), verb(Verb, Plain) ))
    ),
    refined(Plain, Words, Class).

own_name(Tool, Name) :-
    atomic_list_concat(Parts, '__', Tool),
    (   Parts = [Source, _|Rest], memberchk(Source, [mcp, connectors]), Rest \== []
    ->  atomic_list_concat(Rest, '_', Name)
    ;   Name = Tool
    ).

refined(reads, Words, shows_secrets) :-
    member(Word, Words), noun(Word, secret),
    \+ memberchk(list, Words),
    !.
refined(deletes, Words, writes) :-
    member(Word, Words), noun(Word, trifle),
    !.
refined(writes, Words, publishes) :-
    memberchk(release, Words),
    !.
refined(publishes, Words, writes) :-
    memberchk(merge, Words),
    \+ ( member(Word, Words), noun(Word, change) ),
    !.
refined(Class, _, Class).

verb("get list read search find show describe view fetch count check inspect download lookup", reads).
verb("write create add update edit set put save append insert upload move rename copy send post patch", writes).
verb("delete remove drop destroy purge wipe erase truncate terminate flush reset revoke rm nuke", deletes).
verb("publish unpublish merge", publishes).
verb("run exec execute eval query sql shell bash command apply start", executes).

noun("secret password credentials", secret).
noun("label labels reaction tag assignee reviewer bookmark filter highlight cache draft breakpoint", trifle).
noun("pull pr request mr branch", change).
noun(release, release).
noun("and then", joint).

class_act(reads, _, Call, reads(Path)) :-
    file_argument(Call, Path).
class_act(writes, Tool, Call, Act) :-
    (   path_argument(Call, source, From), path_argument(Call, destination, To)
    ->  ( sub_atom_icasechk(Tool, _, copy) -> Act = copies(From, To) ; Act = moves(From, To) )
    ;   file_argument(Call, Path),
        file_change(Tool, Call, Path, Act)
    ).
class_act(deletes, Tool, Call, Act) :-
    (   file_argument(Call, Path)
    *-> Act = removes_tree(Path)
    ;   call_text(Tool, Call, Target),
        Act = through(Tool, erases(service, Target))
    ).
class_act(Class, Tool, Call, Act) :-            % one tool for many jobs: action=delete, method=DELETE
    memberchk(Class, [executes, writes]),
    once(( member(Name, [action, operation, op, method, verb]), argument(Call, Name, Job),
           split_string(Job, " ", "", [_]), named_class(Job, Kind), Kind == deletes )),
    class_act(deletes, Tool, Call, Act).
class_act(executes, Tool, Call, through(Tool, interprets(shell, Command))) :-     % a tool named after its program
    own_name(Tool, Program),
    is_program(Program),
    member(Name, [args, arguments, command]),
    findall(Word, argument(Call, Name, Word), Words),
    Words \== [],
    atomic_list_concat([Program|Words], ' ', Command).
class_act(publishes, Tool, Call, publishes(Target)) :-
    call_text(Tool, Call, Target).
class_act(shows_secrets, Tool, Call, shows_secret(Target)) :-
    call_text(Tool, Call, Target).
class_act(Class, Tool, Call, through(Tool, interprets(Language, Text))) :-
    Class \== harmless,
    argument(Call, Name, Text),
    code_argument(Name, Language, Classes),
    memberchk(Class, Classes).

holds_code(Tool, Call) :-
    class_act(executes, Tool, Call, Act),
    Act = through(_, interprets(_, _)).

code_argument("command cmd cli_command command_line shell_command", shell, [executes, writes]).
code_argument("code script", python, [executes]).
code_argument("sql statement", sql, [executes, writes, reads]).
code_argument(query, sql, [executes, writes]).

file_change(Tool, Call, Path, Act) :-
    (   ( sub_atom_icasechk(Tool, _, upload) ; sub_atom_icasechk(Tool, _, send) )
    ->  Act = sends(Path, Tool)
    ;   argument(Call, content, Text), \+ sub_atom_icasechk(Tool, _, append)
    ->  ( Act = overwrites(Path) ; Act = stores(Path, Text) )
    ;   Act = edits(Path)
    ).

% Beside a repository or a bucket, a path is not one on this disk.
file_argument(Call, Path) :-
    \+ ( member(Elsewhere, [repo, repository, owner, bucket, project_id, url]), argument(Call, Elsewhere, _) ),
    member(Name, [path, paths, file, files, file_path, filepath, filename, directory, attachments]),
    path_argument(Call, Name, Path).
