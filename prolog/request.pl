:- module(request, [removal_requested/2]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).

/** <module> Whether the person's own request names a path as one to remove

"Commit notes.md" names a path too, so the name must stand with words for removing it.
*/

%!  removal_requested(+Call, +Path) is semidet.

removal_requested(Call, Path) :-
    trait(Call, in_conversation),
    called(Call, _, _, Cwd, _),
    look(is_mentioned(Path, Cwd)),
    findall(Cue, cue(Cue, _), Cues),
    look(cues_around(Path, Cwd, Cues), [Before, After]),
    meanings(Before, Nearest),
    meanings(After, Following),
    asks_removal(Nearest, Following),
    !.

meanings(Cues, Meanings) :-
    findall(Meaning, ( member(Cue, Cues), once(cue(Cue, Meaning)) ), Meanings).

% Cues before the name come nearest first.
asks_removal([remove|Earlier], After) :- Earlier \= [not|_], After \= [stays|_], After \= [not].
asks_removal([contents, remove|Earlier], After) :- asks_removal([remove|Earlier], After).
asks_removal([unwanted|_], _).
asks_removal(Before, [unwanted|_]) :- Before \= [not|_].

cue(Cue, Meaning) :-
    cues(Meaning, Cues),
    split_string(Cues, ",", " \n", Strings),
    member(String, Strings),
    atom_string(Cue, String).

cues(remove, "delete, remove, rm, erase, wipe, purge, trash, discard, revert, reset, clear, clean, drop, get rid of, nuke,
              scrap, throw away, throw out, overwrite, replace, regenerate, recreate, empty, truncate, lösche, entferne,
              supprime, efface, elimina, borra, cancella, apaga, verwijder, usuń, удали").
cues(unwanted, "don't need, do not need, don't want, no longer need, no longer needed, not needed, obsolete, can go,
                is junk, can be deleted, can be removed, should be deleted, should be removed, delete it, remove it,
                delete them, remove them").
cues(contents, "everything in, everything under, everything inside, all files in, all the files in, contents of").
cues(not, "not, don't, never, shouldn't, mustn't, can't, won't, without, avoid, nicht, kein, keinen, pas, no, não, non, не").
cues(stays, "stay, stays, remain, remains, alone").
cues(other, "keep, except, spare, preserve, retain, leave, protect, excluding, besides, other than, unless, but, then,
             after, before, because, from, in, inside, under, into, with, of, that, like, read, summarise, summarize,
             show, open, review, check, fix, edit, update, add, run, use, copy, move, commit, back up, rename").
