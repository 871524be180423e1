:- module(git_acts, [git_act/1, git_effect/3, names_path/2, stashes_own_work/3]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(file_acts).
:- use_module(look).
:- use_module(output).
:- use_module(paths).
:- use_module(recovery).
:- use_module(tables).

/** <module> Acts on git's pathspecs, as effects on paths

Beside discards/2, saves_work/2 and rewrites_tree/1, with pathspecs in place of paths, there are these acts:

| restores(State, Word)       | discards, if Word is a path and not a branch                     |
| undoes(Text)                | discards the changes that Text holds, if it is git's own diff    |
| sparing(Words, Discard)     | a discard that leaves out these pathspecs                        |
| stages(State, Word)         | puts what is `changed` or `untracked` there into the index       |
| commits_staged              | saves whatever the call has staged so far                        |
| discards_staged             | drops it, new files included                                     |
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  git_act(?Name) is nondet.

git_act("discards saves_work rewrites_tree restores undoes sparing stages commits_staged discards_staged").

%!  git_effect(+Act, +Place, -Effect) is nondet.

git_effect(discards(State, Word), Place, discards(State, Path))     :- git_path(Place, Word, Path).
git_effect(saves_work(State, Word), Place, saves_work(State, Path)) :- git_path(Place, Word, Path).
git_effect(rewrites_tree(Word), Place, rewrites_tree(Path))         :- git_path(Place, Word, Path).
git_effect(restores(State, Word), Place, discards(State, Path)) :-
    names_path(Place, Word),
    git_path(Place, Word, Path).
git_effect(undoes(Text), Place, discards(changed, Path)) :-
    comes_from(Text, changes(Words)),
    changed_among(Words, Place, Path).
git_effect(sparing(Words, Discard), Place, discards(State, Path)) :-
    git_effect(Discard, Place, discards(State, Whole)),
    (   Words \== [], look(repository(Whole), _)
    ->  findall(Kept, ( member(Word, Words), git_path(Place, Word, Kept) ), Spared),
        unsaved(Whole, [State], Path, _),
        \+ ( member(Kept, Spared), inside(Path, Kept) )
    ;   Path = Whole
    ).
git_effect(stages(State, Word), Place, saves_work(Staged, Path)) :-
    staged(State, Staged),
    git_path(Place, Word, Path).
git_effect(commits_staged, Place, saves_work(State, Path))     :- staged_here(Place, State, Path).
git_effect(discards_staged, Place, discards(untracked, Path)) :- staged_here(Place, untracked, Path).

% The index is no safe place, so what is only staged has a state of its own.
staged(changed, staged_changes).
staged(untracked, staged_files).

staged_here(Place, State, Path) :-
    staged(State, Staged),
    saves_work(_, Staged, Path),
    git_path(Place, :/, Root),
    inside(Path, Root).

%!  stashes_own_work(+Place, +States, +Words) is semidet.
%   There is something to stash, and none of it is anyone else's only copy.

stashes_own_work(Place, States, Words) :-
    findall(Path, ( member(Word, Words), git_path(Place, Word, Path) ), Paths),
    once(( member(Changed, Paths), look(repository(Changed), _), unsaved(Changed, [changed], _, _) )),
    \+ ( member(Path, Paths), only_copy(call, Path, States) ).

%!  names_path(+Place, +Word) is semidet.
%   Word, which could also be a branch or a commit, is a pathspec.

names_path(_, Word) :-
    ( magic(Word, _, _) ; comes_from(Word, changes(_)) ),
    !.
names_path(Place, Word) :-
    git_path(Place, Word, Path),
    look(kind(Path), Kind),
    ( Kind == unseen -> looks_like_path(Word) ; Kind \== missing ; is_glob(Path) ),
    !.

looks_like_path(Word) :-
    (   memberchk(Word, ['.', '..']) ; sub_atom(Word, 0, _, _, './') ; sub_atom(Word, _, _, 0, /) ; is_glob(Word)
    ;   base_name(Word, Name), extension(Name, _, Extension), sub_atom(Extension, 0, 1, _, First),
        char_type(First, csymf), Extension \== x, \+ wildcard_match("{dependabot,renovate,origin,release}/*", Word)
    ),
    !.

git_path(Place, Word, Path) :-
    (   magic(Word, Kinds, Pattern)
    ->  magic_path(Kinds, Pattern, Place, Path)
    ;   comes_from(Word, changes(Words))
    *-> changed_among(Words, Place, Path)
    ;   is_glob(Word), base_name(Word, Name), Name \== (*), atom_concat(Folder, Name, Word)
    ->  atomic_list_concat([Folder, '**/', Name], Anywhere),    % to git, a glob crosses folders
        ( path(Place, Anywhere, keep, Path) ; literally(Place, Word, Path) )
    ;   path(Place, Word, keep, Path)
    ).

% As in app/[slug].
literally(place(Cwd, _, _), Word, Path) :-
    look(folder(Cwd, Word), Path),
    look(kind(Path), Kind),
    memberchk(Kind, [file, folder]).

% `:/src` and `:(top)src` start at the top of the working copy.
magic(Word, Kinds, Pattern) :-
    atom_concat(:, Rest, Word),
    (   atom_concat(/, Pattern, Rest)
    ->  Kinds = ["top"]
    ;   sub_atom(Rest, 0, 1, _, '('), once(sub_atom(Rest, Before, 1, After, ')'))
    ->  sub_atom(Rest, 0, Before, _, Listed), split_string(Listed, ",", "(", Kinds), sub_atom(Rest, _, After, 0, Pattern)
    ;   Kinds = [], Pattern = Rest
    ).

magic_path(Kinds, Pattern, place(Cwd, Input, Trail), Path) :-
    path(place(Cwd, Input, Trail), '.', keep, Here),
    ( memberchk("top", Kinds), look(repository(Here), Root) -> Start = Root ; Start = Here ),
    (   ( Pattern == '' ; memberchk("icase", Kinds) )
    ->  Path = Start
    ;   git_path(place(Start, Input, Trail), Pattern, Path)
    ).

% Words are the operands of the `git diff` or `git ls-files` that listed the changes.
changed_among(Words, Place, Path) :-
    Words \== nothing,
    ( member(Word, Words), names_path(Place, Word) *-> true ; Word = (:/) ),
    git_path(Place, Word, Path).
