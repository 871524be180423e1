% Programs that find files, and those that run a command for each.

alias(gfind, find).
bsd_too(find).

act(find, Cmd, Act) :-
    find_parts(Cmd, Roots, Expression),
    find_action(Expression, Tests, Action),
    found(Roots, Tests, Word),
    on_found(Action, Tests, Word, Act).
act(find, Cmd, overwrites(Word)) :-
    arguments(Cmd, Arguments),
    append(_, [Option, Word|_], Arguments),
    memberchk(Option, ['-fprint', '-fprint0', '-fprintf', '-fls']).

output(find, Cmd, names(Word)) :-
    find_parts(Cmd, Roots, Expression),
    found(Roots, Expression, Found),
    ( \+ memberchk('-type', Expression), Word = Found ; each_below(Found, Word) ).

each_below(Found, Word) :-
    ( is_glob(Found) -> Word = Found ; atom_concat(Found, '/**/*?', Word) ).

find_parts(Cmd, Roots, Expression) :-
    arguments(Cmd, Arguments),
    leading_words(Arguments, Given, Expression),
    ( Given == [] -> Roots = ['.'] ; Roots = Given ).

leading_words([Word|Words], Roots, Expression) :-
    memberchk(Word, ['-H', '-L', '-P', '-E', '-x', --]),
    !,
    leading_words(Words, Roots, Expression).
leading_words([Word|Words], [Word|Roots], Expression) :-
    \+ sub_atom(Word, 0, 1, _, -),
    \+ memberchk(Word, ['(', !]),
    !,
    leading_words(Words, Roots, Expression).
leading_words(Expression, [], Expression).

% An action sees only the tests before it: `find . -delete -name x` deletes everything.
find_action(Expression, Tests, Action) :-
    append(Tests, [Option|Rest], Expression),
    (   Option == '-delete'
    ->  \+ ( last(Tests, Test), name_test(Test) ),
        Action = delete
    ;   memberchk(Option, ['-exec', '-execdir', '-ok', '-okdir']),
        once(( append(Words, [End|_], Rest), memberchk(End, [;, +]) ; Words = Rest )),
        Action = run(Words)
    ).

on_found(delete, Tests, Word, removes_tree(Word)) :-
    \+ memberchk('-empty', Tests),
    \+ ( append(_, ['-type', Type|_], Tests), memberchk(Type, [l, d]) ).
on_found(run(Template), Tests, Word, starts(Words)) :-
    \+ memberchk('-empty', Tests),
    (   Template = [Name|Arguments], \+ is_glob(Word), wholesale(Name, Option)
    ->  filled([Name, Option|Arguments], '{}', Word, Words)
    ;   each_below(Word, Each), filled(Template, '{}', Each, Words)
    ).

% Done to all that is under a folder, these amount to their recursive forms.
wholesale(rm, '-r').
wholesale(chmod, '-R').
wholesale(chown, '-R').

% What find would name, as a glob. Tests other than names only narrow it, so they are passed over.
found(Roots, Tests, Word) :-
    member(Root, Roots),
    branch(Tests, Branch),
    ( append(_, ['-maxdepth', '1'|_], Tests) -> Between = / ; Between = '/**/' ),
    (   required_name(Branch, Name)
    ->  atomic_list_concat([Root, Between, Name], Word)
    ;   member(Test, Branch), narrowing_test(Test), \+ append(_, [Test, *|_], Branch)
    ->  atomic_list_concat([Root, Between, '*?'], Word)
    ;   Between == (/)
    ->  atom_concat(Root, '/*', Word)
    ;   Word = Root
    ).

branch(Tests, Branch) :-
    (   append(First, [Or|Rest], Tests), memberchk(Or, ['-o', '-or'])
    ->  ( \+ memberchk('-prune', First), Branch = First ; branch(Rest, Branch) )
    ;   Branch = Tests
    ).

required_name(Tests, Name) :-
    append(Before, [Test, Pattern|_], Tests),
    name_test(Test),
    \+ ( last(Before, Not), memberchk(Not, [!, '-not']) ),
    (   memberchk(Test, ['-name', '-iname'])
    ->  Pattern \== (*), Name = Pattern
    ;   atom_concat('*/', Name, Pattern)
    ),
    !.

name_test("-name -iname -path -ipath -wholename").

narrowing_test(Word) :-
    sub_atom(Word, 0, 1, _, -),
    \+ names_everything(Word).

names_everything("-type -print -print0 -ls -depth -mindepth -maxdepth -xdev -mount -follow -a -and -true -exec -delete").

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
