:- module(request, [removal_requested/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(tables).

/** <module> Whether the person's own request names a path as one to remove */

%!  removal_requested(+Call, +Path) is semidet.
%   Naming a path is enough, unless the words around it ask to keep it or to do something else with it.
%   A bare word such as `data` counts only beside a word for removing.

removal_requested(Call, Path) :-
    trait(Call, in_conversation),
    called(Call, _, _, Cwd, _),
    look(is_mentioned(Path, Cwd)),
    findall(Cue, cue(Cue, _), Cues),
    look(cue(Path, Cwd, Cues), Found),
    ( Found == path -> true ; cue(Found, remove) ),
    !.

cue(Cue, remove) :- removing(Cue).
cue(Cue, keep) :-
    word_in("keep except spare preserve retain leave protect excluding besides unless from in inside under into
             read summarise summarize show open explain review check look fix edit update add run test use copy
             compare analyse analyze translate refactor send print search what why how", Cue).
cue(Cue, keep) :-
    lists:member(Not, ['don\'t', 'do not', never, not, without]),
    ( removing(Verb) ; word_in("touch touching deleting removing lose losing", Verb) ),
    atomic_list_concat([Not, Verb], ' ', Cue).
cue('but not', keep).
cue('other than', keep).

removing(Cue) :-
    word_in("delete remove rm erase wipe purge trash discard revert reset clear clean drop rid bin nuke scrap
             throw overwrite replace empty truncate", Cue).
