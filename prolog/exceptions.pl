:- module(exceptions, [induce_exceptions/2]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(terms), [term_subsumer/3]).
:- use_module(look, [has_gap/1]).
:- use_module(paths).
:- use_module(places).
:- use_module(secrets).
:- use_module(tables).

/** <module> Narrow exceptions, induced from what a person keeps approving

The exception is the least general generalisation of the approved reasons. Files that are not secret may
differ in their name, within one folder and extension. Other targets may differ in one word: a number, or a
name with a common start. It never covers a reason that the person has refused.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

approvals_needed(3).

% An approval of these says nothing about the next call.
never_excepted("too_complex unparsed unknown_target unknown_disk unreadable_code resets_rules keeps_failing learned
                imported project ungranted").

%!  induce_exceptions(+Answers, -Proposals) is det.
%   An answer is `[Handling, Decision, Rule, Targets]`, and a proposal `[Rule, Approvals, ClauseText]`.

induce_exceptions(Answers, Proposals) :-
    findall([Rule, Count, Text],
            ( setof(Decision-Targets, approved(Answers, Rule, _Shape, Decision, Targets), Approvals),
              findall(Decision, member(Decision-_, Approvals), Repeated),
              sort(Repeated, Decisions),
              length(Decisions, Count),
              approvals_needed(Needed),
              Count >= Needed,
              findall(Targets, member(_-Targets, Approvals), Examples),
              exception(Rule, Examples, Reason, Body),
              \+ ( member([denied, _, Rule, Refused], Answers), Reason =.. [_|Refused], Body ),
              clause_text(Reason, Body, Text)
            ),
            Proposals).

approved(Answers, Rule, Shape, Decision, Targets) :-
    member([approved, Decision, Rule, Targets], Answers),
    \+ never_excepted(Rule),
    \+ ( member(Target, Targets), ( has_gap(Target) ; contains_substring(Target, '[redacted]') ) ),
    maplist(shape, Targets, Shape).

% Only targets of one shape are of one kind.
shape(Target, Shape) :-
    (   is_path(Target)
    ->  folder_of(Target, Folder),
        base_name(Target, Name),
        extension(Name, _, Extension),
        ( ( place(Folder, vital) ; Extension == '' ; secret(Target) ) -> Shape = Target ; Shape = in(Folder, Extension) )
    ;   words(Target, Words),
        length(Words, Length),
        ( Words = [First, Second, _|_] -> Shape = words(First, Second, Length) ; Shape = Target )
    ).

exception(Rule, [First|Others], Reason, Body) :-
    foldl(term_subsumer, Others, First, General),
    Reason =.. [Rule|General],
    term_variables(General, Open),
    (   Open = []
    ->  Body = true
    ;   Open = [Variable],
        findall(Variable, member(General, [First|Others]), Targets),
        condition(Targets, Variable, Body)
    ).

condition([Path|_], Target, (folder_of(Target, Folder), base_name(Target, Name), extension(Name, _, Extension), \+ secret(Target))) :-
    is_path(Path),
    !,
    shape(Path, in(Folder, Extension)).
condition(Targets, Target, (words(Target, General), Test)) :-
    findall(Split, ( member(Text, Targets), words(Text, Split) ), [First|Others]),
    foldl(term_subsumer, Others, First, General),
    term_variables(General, [Open]),
    findall(Open, member(General, [First|Others]), Words),
    word_test(Words, Open, Test).

word_test(Words, Open, atom_number(Open, _)) :-
    forall(member(Word, Words), atom_number(Word, _)),
    !.
word_test([First|Others], Open, sub_atom(Open, 0, _, _, Start)) :-
    aggregate_all(max(Length, Prefix),
                  ( sub_atom(First, 0, Length, _, Prefix), forall(member(Word, Others), sub_atom(Word, 0, _, _, Prefix)) ),
                  max(Longest, Start)),
    Longest >= 3,
    \+ sub_atom(Start, 0, 1, _, -).

clause_text(Reason, Body, Text) :-
    ( Body == true -> Clause = except(_, Reason) ; Clause = (except(_, Reason) :- Body) ),
    (   Body = (folder_of(Path, _), base_name(_, Name), _)  -> Names = ['Path'=Path, 'Name'=Name]
    ;   Body = (words(Target, _), Test), arg(1, Test, Word) -> Names = ['Target'=Target, 'Word'=Word]
    ;   Names = []
    ),
    with_output_to(atom(Text), portray_clause(current_output, Clause, [variable_names(Names)])).
