% Programs that find files, and those that run a command for each.

:- use_module('../find_expression').
:- use_module('../found').

alias(gfind, find).
bsd_too(find).

act(find, Cmd, Act) :-
    arguments(Cmd, Arguments),
    find_action(Arguments, Action),
    (   Action = list_in(Word)
    ->  Act = overwrites(Word)
    ;   find_search(Arguments, Action, Search), on_found(Action, Search, Act)
    ).

output(find, Cmd, found(Search)) :-
    arguments(Cmd, Arguments),
    find_search(Arguments, print, Search).

on_found(delete, search(Root, Conditions, Settings, Expression), removes_found(removes_tree, Search)) :-
    \+ memberchk(yes(type(d)), Conditions),     % only an empty folder goes
    Search = search(Root, [no(type(d))|Conditions], Settings, Expression).
on_found(run([Name|Arguments]), Search, Act) :-
    found_word(Search, Word),
    (   base_name(Name, rm), parse_command(rm, Arguments, '', Removal), operands(Removal, ['{}'])
    ->  ( ( has(Removal, "-r -R --recursive") ; \+ is_glob(Word) ) -> Manner = removes_tree ; Manner = removes ),
        ( Act = removes_found(Manner, Search) ; filled([rm|Arguments], '{}', Word, Words), Act = resolved(runs(Words)) )
    ;   Search = search(_, Conditions, _, _), memberchk(yes(empty), Conditions)
    ->  filled([Name|Arguments], '{}', '', Words), Act = starts(Words)
    ;   \+ is_glob(Word), wholesale(Name, Option)
    ->  filled([Name, Option|Arguments], '{}', Word, Words), Act = starts(Words)
    ;   found_below(Word, Each), filled([Name|Arguments], '{}', Each, Words), Act = starts(Words)
    ).

% Done to all that is under a folder, these amount to their recursive forms.
wholesale(rm, '-r').
wholesale(chmod, '-R').
wholesale(chown, '-R').

filled([], _, _, []).
filled([Template|Templates], Marker, Item, [Word|Words]) :-
    atomic_list_concat(Around, Marker, Template),
    atomic_list_concat(Around, Item, Word),
    filled(Templates, Marker, Item, Words).

alias(fdfind, fd).
act(fd, Cmd, starts(Words)) :-
    arguments(Cmd, Arguments),
    append(Before, [Option|Template], Arguments),
    memberchk(Option, ['-x', '-X', '--exec', '--exec-batch']),
    (   append(_, [Test, Extension|_], Before), memberchk(Test, ['-e', '--extension'])
    ->  atom_concat('**/*.', Extension, Found)
    ;   Found = '⟦fd⟧'
    ),
    with_items(Template, '{}', [Found], Words).

% xargs and parallel take their items from their input. A gap there stands for all of them.

options_come_first("xargs parallel").
value_options(xargs, "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars").
attached_options(xargs, "-i -e -l").
output(xargs, Cmd, input) :-
    operands(Cmd, []).
act(xargs, Cmd, fed('', starts(Words))) :-
    operands(Cmd, Template),
    Template \== [],
    input_items(Cmd, Items),
    ( value(Cmd, "-I -J -i --replace", Marker), Marker \== '' -> true ; Marker = '{}' ),
    with_items(Template, Marker, Items, Words).

value_options(parallel, "-a -j -n -N -P -S -I --jobs --arg-file --sshlogin --colsep --joblog --timeout").
harmless(parallel, "--dry-run").
act(parallel, Cmd, fed('', interprets(shell, Text))) :-
    operands(Cmd, Operands),
    ( append(Template, [:::|Items], Operands) -> true ; Template = Operands, input_items(Cmd, Items) ),
    member(Item, Items),
    with_items(Template, '{}', [Item], Words),
    atomic_list_concat(Words, ' ', Text).

input_items(Cmd, Items) :-
    (   input(Cmd, Input), \+ has(Cmd, "-a --arg-file")
    ->  split_string(Input, " \t\n", " \t\n", Strings),
        findall(Item, ( member(String, Strings), String \== "", atom_string(Item, String) ), Items)
    ;   Items = ['⟦input⟧']
    ).

with_items(Template, Marker, Items, Words) :-
    (   member(Word, Template), sub_atom(Word, _, _, _, Marker)
    ->  member(Item, Items),
        filled(Template, Marker, Item, Words)
    ;   append(Template, Items, Words)
    ).
