:- module(programs, [program_name/2, does/2, prints/2, acts_at_all/1, program_table/1]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(command_line).
:- use_module(effects, [argument/3, stores/3]).
:- use_module(look).
:- use_module(paths).
:- use_module(tables).

/** <module> What programs do

Each file in programs/ adds one family of programs to the tables below. They speak of acts on the words
of a command line; acts.pl lists the acts, and turns them into effects. A first argument that is a
string of words stands for each of them.
*/

%!  program_table(?Indicator) is nondet.

program_table(alias/2).                 % alias(Name, Program): another name for the same program
program_table(versioned/1).             % its name may go on, as in python3.12 or mkfs.ext4

program_table(value_options/2).         % value_options(Program, "-o --output"): these take a value
program_table(attached_options/2).      % these take one only if it is attached, as in `sed -i.bak`
program_table(options_come_first/1).    % the first operand ends the options
program_table(unbundled/1).             % `-destroy` is one option, not seven
program_table(abbreviates/1).           % `--rec` means `--recursive`
program_table(bsd_too/1).               % on macOS, a `--help` after an operand is only a file's name

program_table(operands_are/2).          % operands_are(cat, reads): that act, on each operand
program_table(option_is/3).             % option_is(sort, "-o", overwrites): that act, on the option's value
program_table(command/3).               % command(docker, "volume rm", erases(volume)): see fits/2; the
                                        % command itself becomes the act's last argument
program_table(harmless/2).              % harmless(make, "-n"): a dry run, which does nothing at all
program_table(wrapper/2).               % wrapper(timeout, 1): runs what follows that many operands
program_table(act/3).                   % act(Program, Cmd, Act): for whatever the others cannot say

program_table(output/3).                % output(Program, Cmd, Output): see output.pl
program_table(workflow_deed/3).         % workflow_deed(go, "test", tests): or edit, commit, push; see programs/tests.pl

:- forall(program_table(Table), ( multifile(Table), dynamic(Table), discontiguous(Table) )).

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  program_name(+BaseName, -Program) is det.

program_name(Word, Program) :-
    downcase_atom(Word, Name),
    (   alias(Name, Known)
    ->  Program = Known
    ;   sub_atom_icasechk(Name, Dot, '.'),
        sub_atom(Name, 0, Dot, _, Stem),
        versioned(Stem)
    ->  program_name(Stem, Program)
    ;   Program = Name
    ).

%!  does(+Cmd, -Act) is nondet.

does(Cmd, Act) :-
    Cmd = cmd(Program, _, _, _, _),
    \+ does_nothing(Program, Cmd),
    known_act(Program, Cmd, Act).

known_act(Program, Cmd, Act) :-
    act(Program, Cmd, Act).
known_act(Program, Cmd, Act) :-
    operands_are(Program, Kind),
    operand(Cmd, Word),
    completed(Kind, Word, Act).
known_act(Program, Cmd, Act) :-
    option_is(Program, Names, Kind),
    value(Cmd, Names, Word),
    completed(Kind, Word, Act).
known_act(Program, Cmd, Act) :-
    command(Program, Pattern, Kind),
    fits(Cmd, Pattern),
    \+ has(Cmd, "--dry-run --dryrun"),
    described(Cmd, Command),
    completed(Kind, Command, Act).
known_act(Program, Cmd, starts(Words)) :-
    wrapper(Program, Own),
    operands(Cmd, Operands),
    length(Skipped, Own),
    append(Skipped, Words, Operands).

completed(Kind, Word, Act) :-
    (   atom(Kind)
    ->  Act =.. [Kind, Word]
    ;   Kind =.. Start,
        append(Start, [Word], Whole),
        Act =.. Whole
    ).

does_nothing(Program, Cmd) :-
    harmless(Program, Pattern),
    fits(Cmd, Pattern).
does_nothing(Program, Cmd) :-
    Cmd = cmd(_, Options, _, _, _),
    memberchk('--help'=[], Options),
    ( bsd_too(Program) -> arguments(Cmd, ['--help'|_]) ; true ).

%!  prints(+Cmd, -Output) is nondet.

prints(Cmd, Output) :-
    arg(1, Cmd, Program),
    output(Program, Cmd, Output).

%!  acts_at_all(+Program) is semidet.
%   Some use of the program could do more than read.

acts_at_all(Program) :-
    (   command(Program, _, _)
    ;   operands_are(Program, Kind), \+ memberchk(Kind, [reads, reads_whole, uses, creates])
    ;   clause(act(Program, _, _), _), \+ everyday(Program)
    ),
    !.

everyday("grep rg ag sed awk jq cat sort uniq tee env export printenv set python node perl ruby time test ls diff
          cp touch make npm pip uv xargs find ssh watch tar sh source . command pass k op render
          security service host mount link cut echo printf pytest go gcc rustc venv ng").

:- prolog_load_context(directory, Here),
   atom_concat(Here, '/programs/*.pl', Families),
   expand_file_name(Families, Files),
   load_files(Files, []).
