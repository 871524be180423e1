:- module(lessons, [lesson_rule/3, keeps_failing/2, lesson/4, open_book/3, learn/3, clause_text/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(effects).
:- use_module(factors).
:- use_module(look).
:- use_module(paths).
:- use_module(policy).
:- use_module(pure, []).
:- use_module(soft).

/** <module> Learned clauses, and the verdicts that they give

Each home has a book of lessons. A lesson never gives more than `ask`, and never loosens anything.
*/

%!  lesson(?Id, ?Book, +Call, +Subject) is nondet.
%   The learned clauses themselves.
:- dynamic lesson/4.

% A call tries only the lessons filed under one of its own words, however many there are.
:- dynamic book/1, has_anchor/2, has_link/2, filed/4, unfiled/3, repair/3.

% The embedding model is there, and a firm lesson with this link names a file.
:- dynamic compares_names/1.

%!  lesson_rule(+Call, -Verdict, -Reason) is nondet.

lesson_rule(Call, Verdict, Reason) :-
    book(Book),
    (   applies(Book, Call, Id, Subject),
        look(lesson(Id), [Cause, Standing|_]),
        subject_text(Subject, Text),
        teaches(Cause, Standing, Verdict, Rule),
        Reason =.. [Rule, Id, Text]
    ;   Verdict = note, Reason = -(completed, repair, Command),
        \+ \+ repair(_, Book, _),
        command(Call, Words),
        subject_text(Words, Command),
        once(repair(Command, Book, _))
    ).
lesson_rule(Call, warn, resembles_lesson(Id, Path, Known, Score)) :-
    compares_names(Link),
    book(Book),
    candidates(Call, Link, Paths),
    member(Path, Paths),
    \+ applies(Book, Call, _, Path),
    once(( unifies_softly(Call, Link, Path, Id, Known, Score),
           would_apply(Book, Call, Id, Path, Known),
           is_untried(Call, Link, Path),
           look(lesson(Id), [_, firm|_])
        )).

% The rest of the lesson's clause holds, with its own name in the place of Path's.
would_apply(Book, Call, Id, Path, Known) :-
    ( sub_atom(Known, _, _, _, /) -> Twin = Known ; folder_of(Path, Folder), atomic_list_concat([Folder, Known], /, Twin) ),
    clause(lesson(Id, Book, Call, Twin), (_Link, Conditions)),
    call(Conditions).

applies(Book, Call, Id, Subject) :-
    (   runs(Call, Subject), Subject = [Anchor|_], has_anchor(Book, Anchor)
    ;   called(Call, Anchor, _, _, _), has_anchor(Book, Anchor), calls(Call, Subject)
    ;   has_link(Book, Anchor), subject(Call, Anchor, Subject, _)
    ),
    ( unfiled(Anchor, Book, Id) ; file_key(Subject, Key), filed(Key, Anchor, Book, Id) ),
    lesson(Id, Book, Call, Subject).

file_key(Subject, Key) :-
    (   Subject = [_|_]
    ->  given_word(Subject, Key)
    ;   atomic_list_concat(Names, /, Subject),
        member(Key, Names)
    ).

%!  teaches(+Cause, +Standing, -Verdict, -Rule) is semidet.
%   Causes get fixed, and a cron job has nobody to approve it, so a lesson in doubt lets a call through.

teaches(refusal,         firm,     ask,  learned).
teaches(person,          firm,     ask,  learned).
teaches(refusal,         in_doubt, warn, probe).
teaches(person,          in_doubt, warn, probe).
teaches(missing_program, _,        warn, likely_to_fail).
teaches(precondition,    _,        warn, likely_to_fail).
teaches(unexplained,     firm,     warn, likely_to_fail).

firm_verdicts(Pairs) :-
    findall(Cause-Verdict, teaches(Cause, firm, Verdict, _), Pairs).

policy:says(learned(Id, What), ['involves ', What, ', and is like ', Before]) :- precedent(Id, Before, _).
policy:says(probe(Id, What), ['tries ', What, ' in case things have changed since ', Before]) :- precedent(Id, Before, _).
policy:says(likely_to_fail(Id, What), ['involves ', What, ', and is like ', Before|Advice]) :-
    precedent(Id, Before, Repair),
    ( Repair == '' -> Advice = [] ; Advice = [', after which `', Repair, '` worked'] ).
policy:says(resembles_lesson(Id, Path, Known, Score),
            ['involves ', Path, ', whose name resembles ', Name, ' (score ', Score, ') in ', Before]) :-
    base_name(Known, Name),
    precedent(Id, Before, _).

precedent(Id, Text, Repair) :-
    look(lesson(Id), [_, _, Failures, Error, Repair]),
    ( Failures =:= 1 -> Calls = 'a call' ; format(atom(Calls), '~d calls', [Failures]) ),
    format(atom(Text), '~w that failed with "~w" (lesson ~d)', [Calls, Error, Id]).

%!  keeps_failing(+Call, -Reason) is semidet.
%   This very call has just failed twice in a row, in the same way.

keeps_failing(Call, keeps_failing) :-
    trait(Call, repeats_failure),
    look(streak, [Failures, SecondsAgo, _]),
    Failures >= 2,
    SecondsAgo < 600.                           % a scheduled job's next run is a new attempt

policy:says(keeps_failing, ['has just failed ', Failures, ' times in a row, with nothing changed since: "', Error, '"']) :-
    look(streak, [Failures, _, Error]).

%!  open_book(+Book, +Links, -Done) is det.
%   Links are those under which names may unify softly.

open_book(Book, Links, true) :-
    retractall(compares_names(_)),
    forall(member(Link, Links), assertz(compares_names(Link))),
    retractall(book(_)),
    ( ( has_anchor(Book, _) ; has_link(Book, _) ) -> assertz(book(Book)) ; true ).

%!  learn(+Book, +Rows, -Done) is det.
%   Each row is `[Id, Anchor, Body]`, and replaces that lesson. An empty Body only removes it.

learn(Book, Rows, true) :-
    forall(member([Id, Anchor, Body], Rows), ( forget(Book, Id), add(Book, Id, Anchor, Body) )).

forget(Book, Id) :-
    (   clause(lesson(Id, Book, _, _), _, Clause)
    ->  erase(Clause),
        retractall(filed(_, _, Book, Id)),
        retractall(unfiled(_, Book, Id)),
        retractall(repair(_, Book, Id))
    ;   true
    ).

add(_, _, _, []) :- !.
add(Book, Id, Anchor, Body) :-
    goals(Body, Call, Subject, Goals),
    assertz((lesson(Id, Book, Call, Subject) :- Goals)),
    findall(Key, ( member([Name, _, Constant], Body), filed_under(Name, Constant, Key) ), Keys),
    ( last(Keys, Rarest) -> assertz(filed(Rarest, Anchor, Book, Id)) ; assertz(unfiled(Anchor, Book, Id)) ),
    ( Body = [[Anchor|_]|_] -> Known = has_link(Book, Anchor) ; Known = has_anchor(Book, Anchor) ),
    ( Known -> true ; assertz(Known) ),
    forall(member([unless_after, _, Command], Body), assertz(repair(Command, Book, Id))).

filed_under(word, Word, Word).
filed_under(Name, Path, Last) :-
    memberchk(Name, [exactly, within, named]),
    base_name(Path, Last).

% A literal is a name, its variables as one atom, and its constants, which stay data.
goals([Literal], Call, Subject, Goal) :- !, goal(Literal, Call, Subject, Goal).
goals([Literal|Literals], Call, Subject, (Goal, Goals)) :-
    goal(Literal, Call, Subject, Goal),
    goals(Literals, Call, Subject, Goals).

goal([unless_after, call, Command], Call, _, \+ ran_before(Call, Command)) :- !.
goal([machine, call, remote], Call, _, trait(Call, remote)) :- !.
goal([machine, call, local], Call, _, \+ trait(Call, remote)) :- !.
goal([Name, About|Constants], Call, Subject, Goal) :-
    memberchk(About-Variables, [call-[Call], subject-[Subject], both-[Call, Subject]]),
    append(Variables, Constants, Arguments),
    Goal =.. [Name|Arguments],
    ( is_factor(Goal) -> true ; domain_error(factor, Name) ).

is_factor(Goal) :-
    functor(Goal, Name, Arity),
    pure:is_pure(Name, Arity),
    predicate_property(lessons:Goal, imported_from(Module)),
    memberchk(Module, [factors, effects]).

%!  is_lesson(+AnchorAndBody, -Answer) is det.
%   For one that comes from an import: its literals are such as the learner writes for its link.

is_lesson([Anchor, Body], Answer) :-
    (   Body = [[Link, both], [First, subject|Constants]|Others],
        (   memberchk(Link, [command, calls])
        ->  [First|Constants] == [program, Anchor],
            Names = [word, word_starts, mentions, flag, option, word_count, only_looks]
        ;   memberchk(Link, [opens, writes, enters, fetches, logs_in, needs]), Anchor == Link,
            Names = [exactly, within, named, has_extension, of_kind], memberchk(First, Names)
        ),
        forall(member([Name, About|_], Others),
               ( About == call -> memberchk(Name, [in_project, machine, unless_after]) ; About == subject, memberchk(Name, Names) )),
        catch(goals(Body, _, _, _), error(_, _), fail)
    ->  Answer = @(true)
    ;   Answer = @(false)
    ).

%!  clause_text(+Id, +Body, -Text) is det.

clause_text(Id, Body, Text) :-
    Body = [[Link|_]|_],
    once(variable_name(Link, Name)),
    goals(Body, Call, Subject, Goals),
    Options = [quoted(true), spacing(next_argument), portray_clause(true), variable_names(['Call'=Call, Name=Subject])],
    format(atom(Text), '~W :- ~W.', [lesson(Id, Call, Subject), Options, Goals, Options]).

variable_name(opens,    'Path').
variable_name(writes,   'Path').
variable_name(enters,   'Folder').
variable_name(fetches,  'Address').
variable_name(logs_in,  'Login').
variable_name(needs,    'Program').
variable_name(_,        'Words').
