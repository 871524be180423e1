% Interpreters of other languages.

alias("python2 python3 pypy pypy3 ipython py", python).
versioned("python2 python3 pypy3").
alias("nodejs tsx ts-node", node).

options_come_first("python node ruby perl php lua").

% Everything after `-c code` or `-m module` belongs to the code.
act(python, Cmd, Act) :-
    arguments(Cmd, Arguments),
    python_act(Arguments, Act).

python_act([], runs_file(python, -)).
python_act([Word|Words], Act) :-
    (   memberchk(Word, ['-V', '--version', '-h'])
    ->  fail
    ;   memberchk(Word, ['-W', '-X'])
    ->  Words = [_|Rest], python_act(Rest, Act)
    ;   python_mode(Word, Words, Mode, Text, Rest)
    ->  ( Mode == c -> Act = interprets(python, Text, ['-c'|Rest]) ; module_act(Text, Rest, Act) )
    ;   Word \== (-), sub_atom(Word, 0, 1, _, -)
    ->  python_act(Words, Act)
    ;   ( Act = runs_file(python, Word, Words) ; script_is_program(Word, Words, Act) )
    ).

python_mode(Word, Words, Mode, Text, Rest) :-
    atom_concat(-, Letters, Word),
    once(( sub_atom(Letters, Before, 1, After, Mode), \+ sub_atom('bBdEiIOPqsSuv', _, 1, _, Mode) )),
    memberchk(Mode, [c, m]),
    (   After =:= 0
    ->  Words = [Text|Rest]
    ;   Start is Before + 1, sub_atom(Letters, Start, _, 0, Text), Rest = Words
    ).

module_act(Module, Arguments, starts([Program|Arguments])) :-
    ( python_module(Module, Known) -> Program = Known ; Program = Module ).

python_module(django, 'django-admin').
python_module('agel.cli', agel).
python_module('hermes_cli.main', hermes).
python_module('json.tool', head).

script_is_program(Script, Arguments, starts(['django-admin'|Arguments])) :-
    base_name(Script, 'manage.py').

value_options(node, "-e -p -r --eval --print --require --import --loader --input-type").
value_options("ruby lua", "-e -r -I -C -l").
value_options(perl, "-e -E").
value_options(php, "-r -d -c -f").
attached_options("perl ruby", "-i -M -m -I -F -0 -x").
harmless("node ruby perl php", "--version").
harmless("ruby perl", "-c").
harmless(node, "-c|--check").
harmless(php, "-l").

act(node, Cmd, Act) :- interpreting(Cmd, javascript, "-e -p --eval --print", Act).
act(ruby, Cmd, Act) :- interpreting(Cmd, ruby, "-e", Act).
act(perl, Cmd, Act) :- interpreting(Cmd, perl, "-e -E", Act).
act(php, Cmd, Act)  :- interpreting(Cmd, php, "-r", Act).
act(lua, Cmd, Act)  :- interpreting(Cmd, lua, "-e", Act).
act("perl ruby", Cmd, Act) :-
    has(Cmd, "-n -p"),
    operand(Cmd, Word),
    ( has(Cmd, "-i") -> Act = edits(Word) ; Act = reads(Word) ).

interpreting(Cmd, Language, Inline, Act) :-
    (   value(Cmd, Inline, Text)
    *-> Act = interprets(Language, Text)
    ;   operands(Cmd, [Script|Arguments])
    ->  Act = runs_file(Language, Script, Arguments)
    ;   Act = runs_file(Language, -)
    ).
