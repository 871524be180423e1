/** <module> A task in files: background knowledge and examples

The background gets a module of its own. What it prints goes to standard error. A fault in a file is answered
as `[fault, Message]`, with the file and line in the message.
*/

:- module(ilp_task, []).

:- use_module(tester).
:- use_module(library(time), [call_with_time_limit/2]).

:- thread_local
    loading/0,
    load_fault/1.

%!  read_task(+Background, +Examples, +Head, +Relations, -Answer) is det.
%
%   Set the tester's task. Head and each relation are `[Name, Arity]`. Answer is a fault, or
%   `[ok, Kind, Positives, Negatives, Undefined]`: whether the background is `facts` or a `program`, two counts, and
%   the relations that it lacks.

read_task(Background, Examples, [Name, Arity], Relations, Answer) :-
    flag(ilp_background, Count, Count + 1),
    atom_concat(ilp_background_, Count, Module),
    set_module(Module:base(system)),
    catch(( aside(load_background(Background, Module, Kind)),
            read_examples(Examples, Module, Name/Arity, Positives, Negatives),
            define_relations(Relations, 0, Module, Undefined),
            Answer = [ok, Kind, Positives, Negatives, Undefined] ),
          Error,
          ( explained(Error, Message), Answer = [fault, Message] )).

explained(fault(Message), Message) :- !.
explained(Error, Message) :-
    message_text(Error, Message).

message_text(Term, Message) :-
    phrase(prolog:translate_message(Term), Lines),
    with_output_to(string(Text), print_message_lines(current_output, '', Lines)),
    normalize_space(string(Message), Text).

fault(File, Line, Format, Arguments) :-
    format(string(Message), '~w:~d: ~@', [File, Line, format(Format, Arguments)]),
    throw(fault(Message)).

%!  answer(+Seconds, +Question, +Arity, +Width, +Body, +Examples, +Limit, -Answer) is det.
%
%   As the tester's, for a background that may also wait or print.

answer(Seconds, Question, Arity, Width, Body, Examples, Limit, Answer) :-
    Ask = ilp_tester:answer(Question, Arity, Width, Body, Examples, Limit, Answer),
    catch(aside(call_with_time_limit(Seconds, Ask)), time_limit_exceeded, Answer = [endless, '']).

aside(Goal) :-
    current_output(Current),
    stream_property(User, alias(user_output)),
    !,
    setup_call_cleanup(( set_stream(user_error, alias(user_output)), set_output(user_error) ),
                       once(Goal),
                       ( set_stream(User, alias(user_output)), set_output(Current) )).

%   Background

%   Most backgrounds are only facts, and asserting those is several times quicker than compiling them.
load_background(File, Module, facts) :-
    catch(reading(File, Stream, only_facts(Stream, Facts)), error(syntax_error(_), _), fail),
    catch(assert_all(Facts, Module), error(_, _), fail),
    !.
load_background(File, Module, program) :-
    forall(ilp_tester:element([halt, halt(_), abort], Halt),
           ( redefine_system_predicate(Module:Halt),
             assertz(Module:(Halt :- throw(error(permission_error(call, procedure, Halt), _)))) )),
    setup_call_cleanup(assertz(loading),
                       load_files(Module:File, [encoding(utf8), register(false)]),
                       retractall(loading)),
    (   load_fault(Message)
    ->  retractall(load_fault(_)),
        throw(fault(Message))
    ;   true
    ).

reading(File, Stream, Goal) :-
    setup_call_cleanup(open(File, read, Stream, [encoding(utf8), bom(true)]), once(Goal), close(Stream)).

only_facts(Stream, Facts) :-
    read_term(Stream, Term, []),
    callable(Term),
    (   Term == end_of_file
    ->  Facts = []
    ;   layout_directive(Term)
    ->  only_facts(Stream, Facts)
    ;   functor(Term, Name, _),
        \+ clause_connective(Name),
        Facts = [Term|Others],
        only_facts(Stream, Others)
    ).

layout_directive(:- style_check(_)).
layout_directive(:- discontiguous(_)).

clause_connective(:-).
clause_connective(?-).
clause_connective(-->).
clause_connective(=>).
clause_connective(term_expansion).

assert_all([], _).
assert_all([Fact|Facts], Module) :-
    assertz(Module:Fact),
    assert_all(Facts, Module).

:- multifile user:message_hook/3.

user:message_hook(Term, Kind, _) :-
    loading,
    noted(Kind, Term).

noted(warning, discontiguous(_, _, _)).
noted(warning, singletons(_, _)).
noted(warning, _) :-
    load_fault(_).
noted(error, Term) :-
    message_text(Term, Text),
    (   Term \= error(syntax_error(_), _),
        source_location(File, Line)
    ->  format(string(Message), '~w:~d: ~w', [File, Line, Text])
    ;   Message = Text
    ),
    assertz(load_fault(Message)).

define_relations([], _, _, []).
define_relations([[Name, Arity]|Relations], Number, Module, Undefined) :-
    length(Arguments, Arity),
    Call =.. [Name|Arguments],
    (   predicate_property(Module:Call, defined)
    ->  Goal = Module:Call, Undefined = Others
    ;   Goal = fail, Undefined = [[Name, Arity]|Others]
    ),
    assertz(ilp_tester:relation(Number, Arguments, Goal)),
    Next is Number + 1,
    define_relations(Relations, Next, Module, Others).

%   Examples

read_examples(File, Module, Head, PositiveCount, NegativeCount) :-
    reading(File, Stream, findall(Sign-Arguments, example(Stream, File, Module, Head, Sign, Arguments), All)),
    findall(Arguments, ( ilp_tester:element([pos, neg], Sign), ilp_tester:element(All, Sign-Arguments) ), Examples),
    findall(x, ilp_tester:element(All, pos-_), Positives),
    length(Positives, PositiveCount),
    length(All, Count),
    NegativeCount is Count - PositiveCount,
    ilp_tester:set_examples(Examples).

example(Stream, File, Module, Name/Arity, Sign, Arguments) :-
    repeat,
    read_term(Stream, Term, [module(Module), term_position(Position)]),
    stream_position_data(line_count, Position, Line),
    (   Term == end_of_file
    ->  !, fail
    ;   nonvar(Term), layout_directive(Term)
    ->  fail
    ;   ground(Term), Term =.. [Sign, Atom], ( Sign == pos ; Sign == neg ), functor(Atom, Name, Arity)
    ->  Atom =.. [_|Arguments]
    ;   fault(File, Line, 'expected pos(...) or neg(...) around a ground ~q, found ~q', [Name/Arity, Term])
    ).
