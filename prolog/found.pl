:- module(found, [found_word/2, found_below/2, holds_nothing/1, narrows/1, found_on_disk/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(find_expression).
:- use_module(look).
:- use_module(paths).

/** <module> What one of find's searches would find

A glob says it roughly. Before a removal, each file that the glob matches is also put to the search's tests.
A test that cannot be worked out counts as passed, whether or not it is negated.
*/

% It matches what `*` does, but stands for only some of a folder's names, so the folder is not emptied.
some_names('*?').

%!  found_word(+Search, -Word) is det.
%   A glob for all that is found, or the root itself if that is all of the tree.

found_word(search(Root, Conditions, Settings, _), Word) :-
    ( memberchk(maxdepth(1), Settings) -> Between = / ; Between = '/**/' ),
    (   member(yes(name(_, Name)), Conditions), Name \== (*)
    ->  atomic_list_concat([Root, Between, Name], Word)
    ;   member(yes(path(_, Glob)), Conditions), path_word(Root, Glob, Found)
    ->  Word = Found
    ;   narrows(search(Root, Conditions, Settings, _))
    ->  some_names(Some), atomic_list_concat([Root, Between, Some], Word)
    ;   Between == (/)
    ->  atom_concat(Root, '/*', Word)
    ;   Word = Root
    ).

% In the glob of a path, a star crosses folders. Its last plain folder and the end of its name still hold.
path_word(Root, Glob, Word) :-
    atomic_list_concat(Parts, /, Glob),
    append(Folders, [Last], Parts),
    atomic_list_concat(Pieces, *, Last),
    last(Pieces, Ending),
    ( Pieces = [_] -> Name = Ending ; Ending == '' -> some_names(Name) ; atom_concat(*, Ending, Name) ),
    atomic_list_concat(Folders, /, Above),
    (   \+ is_glob(Above), inside(Above, Root)
    ->  atomic_list_concat([Above, '/**/', Name], Word)
    ;   Folders = [_, _|_], last(Folders, Folder), \+ is_glob(Folder), \+ sub_atom(Root, _, _, _, Folder)
    ->  atomic_list_concat([Root, '/**/', Folder, '/**/', Name], Word)
    ;   atomic_list_concat([Root, '/**/', Name], Word)
    ).

%!  found_below(+Word, -Each) is det.
%   A glob for each thing found, where Word may stand for a whole tree.

found_below(Word, Each) :-
    ( is_glob(Word) -> Each = Word ; some_names(Some), atomic_list_concat([Word, '/**/', Some], Each) ).

%!  narrows(+Search) is semidet.

narrows(search(_, Conditions, _, _)) :-
    member(Condition, Conditions),
    arg(1, Condition, Test),
    Test \= type(_),
    Condition \= yes(name(_, *)),
    Condition \= yes(path(_, *)),
    !.

%!  holds_nothing(+Search) is semidet.
%   It finds only links, or only what is empty.

holds_nothing(search(_, Conditions, _, _)) :-
    ( memberchk(yes(empty), Conditions) -> true ; memberchk(yes(type(l)), Conditions) ).

%!  found_on_disk(+Cwd, +Search, -Paths) is semidet.
%   Fails where the disk cannot say. If there are too many to test, the glob stands for them.

found_on_disk(Cwd, Search, Paths) :-
    Search = search(Root, _, _, _),
    \+ is_glob(Root),
    \+ has_gap(Root),
    atom_concat(Root, /, Followed),
    look(paths(Cwd, Followed, keep), [Top]),
    look(kind(Top), Kind),
    memberchk(Kind, [file, folder]),
    findall(Path, ( candidate(Cwd, Search, Top, Kind, Path), \+ ruled_out(Search, Top, Path) ), Paths).

candidate(_, search(Root, Conditions, _, _), Top, Kind, Top) :-
    (   Kind == file
    ->  true
    ;   base_name(Root, Name), \+ memberchk(Name, ['.', '..']), memberchk(yes(name(_, _)), Conditions)
    ).
candidate(Cwd, Search, _, folder, Path) :-
    Search = search(Root, Conditions, Settings, _),
    (   memberchk(maxdepth(1), Settings)
    ->  member(Names, ['/*', '/.*']), atom_concat(Root, Names, Word)
    ;   found_word(Search, Word)
    ),
    (   ( memberchk(yes(name(blind, _)), Conditions) ; memberchk(yes(path(blind, _)), Conditions) ),
        in_any_case(Root, Word, Wider), look(paths(Cwd, Wider, keep), Paths), \+ ( Paths = [Only], is_pattern(Only) )
    ->  true
    ;   look(paths(Cwd, Word, keep), Paths)
    ),
    member(Path, Paths).

is_pattern(Path) :-
    is_glob(Path),
    look(kind(Path), missing).

in_any_case(Root, Word, Wider) :-
    atom_concat(Root, Below, Word),
    \+ sub_atom(Below, _, _, _, '['),
    atom_chars(Below, Characters),
    findall(Part, ( member(Character, Characters), either_case(Character, Part) ), Parts),
    atomic_list_concat([Root|Parts], Wider).

either_case(Character, Part) :-
    upcase_atom(Character, Upper),
    downcase_atom(Character, Lower),
    ( Upper == Lower -> Part = Character ; atomic_list_concat(['[', Lower, Upper, ']'], Part) ).

ruled_out(search(Root, Conditions, Settings, Expression), Top, Path) :-
    atom_concat(Top, Below, Path),
    \+ is_pattern(Path),
    atomic_list_concat([''|Names], /, Below),
    length(Names, Depth),
    (   member(maxdepth(Most), Settings), Depth > Most
    ;   member(mindepth(Least), Settings), Depth < Least
    ;   member(Condition, Conditions), Condition =.. [Wanted, Test], answer(Test, Root, Top, Names, Given), Given \== Wanted
    ;   \+ memberchk(depth_first, Settings), append(Above, [_|_], Names), is_pruned(Expression, Root, Top, Above)
    ),
    !.

is_pruned(Expression, Root, Top, Names) :-
    reaches(Expression, prune, Conditions),
    forall(( member(Condition, Conditions), Condition =.. [Wanted, Test] ), answer(Test, Root, Top, Names, Wanted)).

% Names lead from the root, which is Top on the disk, to the file. There is no answer where it is not known.
answer(name(Case, Glob), Root, _, Names, Answer) :-
    base_name(Root, RootName),
    last([RootName|Names], Name),
    glob_answer(Case, Glob, Name, Answer).
answer(path(Case, Glob), Root, _, Names, Answer) :-
    ( Names \== [], atom_concat(Start, /, Root) -> true ; Start = Root ),
    atomic_list_concat([Start|Names], /, Spelled),
    glob_answer(Case, Glob, Spelled, Answer).
answer(type(Letter), _, Top, Names, Answer) :-
    memberchk(Letter-Kind, [f-file, d-folder, l-link]),
    atomic_list_concat([Top|Names], /, Path),
    ( look(kind(Path), Kind) -> Answer = yes ; Answer = no ).

glob_answer(Case, Glob, Text, Answer) :-
    split_string(Glob, "{}!^:\\⟦", "", [_]),    % which find and wildcard_match/2 read differently
    ( Case == blind -> downcase_atom(Glob, Pattern), downcase_atom(Text, Subject) ; Pattern = Glob, Subject = Text ),
    catch(( wildcard_match(Pattern, Subject) -> Answer = yes ; Answer = no ), error(_, _), fail).
