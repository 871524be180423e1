:- module(file_acts, [file_act/1, file_effect/3, path/4]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(found).
:- use_module(look).
:- use_module(output).
:- use_module(paths).
:- use_module(places).
:- use_module(secrets).
:- use_module(tables).

/** <module> Acts on words, as effects on the paths that the words name

Beside the file effects of effects.pl, with words in place of paths, there are these acts:

| searches(Word, Lines)    | shows matching lines from a file or a tree                           |
| copies(From, To)         | into To if that is a folder, else onto it; likewise moves/2          |
| copies_into(From, To)    | into To, which must be a folder; likewise moves_into/2               |
| keeps_existing(Act)      | a copy, a move or a link that replaces nothing, as with `-n`         |
| links_at(Target, To)     | makes a link, as copies/2 would a copy; likewise links_into/2        |
| links_over(Target, To)   | does not follow a link at To, as with `ln -n`                        |
| writes_back(Word)        | edits a file that the call has read, and overwrites any other        |
| reads_names(Word)        | shows what comes before the `=` on each line                         |
| mirrors(From, To)        | removes from the folder To whatever the folder From lacks            |
| removes_found(Act, Find) | `removes` or `removes_tree`, on what one of find's searches comes to |
| makes_private(Word)      | takes away everyone's access but the owner's                         |
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  file_act(?Name) is nondet.

file_act("reads reads_whole uses searches creates appends edits overwrites removes removes_tree sets_access
          sets_tree_access formats copies copies_into moves moves_into keeps_existing links mirrors sends downloads
          links_at links_into links_over writes_back reads_names removes_found makes_private").

%!  file_effect(+Act, +Place, -Effect) is nondet.

file_effect(reads(Word), Place, reads(Path))             :- path(Place, Word, follow, Path).
file_effect(uses(Word), Place, uses(Path))               :- path(Place, Word, follow, Path).
file_effect(creates(Word), Place, creates(Path))         :- path(Place, Word, follow, Path).
file_effect(appends(Word), Place, appends(Path))         :- path(Place, Word, follow, Path).
file_effect(edits(Word), Place, edits(Path))             :- path(Place, Word, follow, Path).
file_effect(overwrites(Word), Place, overwrites(Path))   :- path(Place, Word, follow, Path).
file_effect(sets_access(Word), Place, sets_access(Path)) :- path(Place, Word, follow, Path).
file_effect(formats(Word), Place, formats(Path))         :- path(Place, Word, follow, Path).
file_effect(sends(Word, To), Place, sends(Path, To))     :- path(Place, Word, follow, Path).
file_effect(reads_whole(Word), Place, Effect) :-
    path(Place, Word, follow, Path),
    ( Effect = reads(Path) ; trait(_, in_conversation), Effect = reads_whole(Path) ).
file_effect(searches(Word, Lines), Place, searches(Path, Cwd, Lines)) :-
    arg(1, Place, Cwd),
    path(Place, Word, search, Path).
file_effect(downloads(Source, Word), Place, Effect) :-
    path(Place, Word, follow, Path),
    ( Effect = overwrites(Path) ; Effect = downloads(Source, Path) ).
file_effect(sets_tree_access(Word), Place, sets_tree_access(Path)) :-
    ( path(Place, Word, follow, Path) ; all_of(Place, Word, Path) ).
file_effect(makes_private(Word), Place, sets_access(Path)) :-
    path(Place, Word, follow, Path),
    \+ place(Path, ssh).                        % which ssh insists on
file_effect(removes(Word), Place, Effect) :-
    removal(removes, Word, Place, Effect).
file_effect(removes_tree(Word), Place, Effect) :-
    removal(removes_tree, Word, Place, Effect).
file_effect(removes_found(Name, Search), Place, Effect) :-
    \+ holds_nothing(Search),
    arg(1, Place, Cwd),
    (   narrows(Search), found_on_disk(Cwd, Search, Paths)
    ->  member(Path, Paths), Effect =.. [Name, Path]
    ;   found_word(Search, Word), removal(Name, Word, Place, Effect)
    ).
file_effect(copies(From, To), Place, Effect)      :- transfer(copies, From, To, either, Place, Effect).
file_effect(moves(From, To), Place, Effect)       :- transfer(moves, From, To, either, Place, Effect).
file_effect(copies_into(From, To), Place, Effect) :- transfer(copies, From, To, into, Place, Effect).
file_effect(moves_into(From, To), Place, Effect)  :- transfer(moves, From, To, into, Place, Effect).
file_effect(keeps_existing(Act), Place, Effect) :-
    file_effect(Act, Place, Replacing),
    ( memberchk(Replacing, [overwrites(Path), removes(Path)]) -> Effect = creates(Path) ; Effect = Replacing ).
file_effect(links(Target, Link), Place, links(TargetPath, LinkPath)) :-
    path(Place, Link, keep, LinkPath),
    path(Place, Target, follow, TargetPath).
file_effect(links_at(Target, To), Place, Effect)   :- linking(Target, To, either, Place, Effect).
file_effect(links_into(Target, To), Place, Effect) :- linking(Target, To, into, Place, Effect).
file_effect(links_over(Target, To), Place, Effect) :- linking(Target, To, over, Place, Effect).
file_effect(writes_back(Word), Place, Effect) :-
    path(Place, Word, follow, Path),
    ( accesses(_, Path) -> Effect = edits(Path) ; Effect = overwrites(Path) ).
file_effect(reads_names(Word), Place, Effect) :-
    path(Place, Word, follow, Path),
    ( holds_settings(Path) -> Effect = uses(Path) ; Effect = reads(Path) ).
file_effect(mirrors(From, To), Place, Effect) :-
    path(Place, To, follow, Mirror),
    (   look(kind(Mirror), folder)
    ->  once(path(Place, From, follow, Original)),
        ( lacks(Original, Mirror, Path), Effect = removes_tree(Path) ; Effect = empties(Mirror) )
    ;   Effect = removes_tree(Mirror)
    ).

%!  path(+Place, +Word, +Links, -Path) is nondet.
%   Links is `keep` or `follow`, or `search` to follow them but leave a glob with many matches as it is.

path(place(Cwd, _, _), Word, Links, Path) :-
    \+ stream(Word),
    (   trait(_, remote), plainly_below(Cwd, Word, Named)
    ->  true
    ;   look(paths(Cwd, Word, Links), Paths),
        member(Written, Paths),
        ( has_gap(Written) -> filled_in(Written, Links, Named) ; Named = Written )
    ),
    ( Path = Named ; once(links(_, _, _)), through_link(Named, Links, Path) ).

% With no disk to look at and nothing to tidy, a look would only join the two.
plainly_below(Cwd, Word, Path) :-
    atomic_list_concat([Cwd, /, Word], Path),
    \+ ( needs_tidying(Part), sub_atom_icasechk(Path, _, Part) ),
    \+ sub_atom(Path, _, _, 0, /).

needs_tidying(//).
needs_tidying('/.').
needs_tidying('⟦').
needs_tidying('/private').
needs_tidying('/system').
needs_tidying('/dev/').

filled_in(Written, Links, Path) :-
    spelled_out(Written, Known),
    (   ( look(gaps_as_glob(Known), Word) -> true ; Known \== Written, Word = Known ),
        without_host(Word, Word)
    ->  called(_, _, _, Cwd, _),
        look(paths(Cwd, Word, Links), Paths),
        member(Path, Paths)
    ;   Path = Known
    ).

% A link that an earlier command of the same call makes is not yet on the disk.
through_link(Named, Links, Path) :-
    ancestor(Named, Link),
    ( Links == keep -> Link \== Named ; true ),
    links(_, Target, Link),
    atom_concat(Link, Below, Named),
    atom_concat(Target, Below, Path).

stream('').
stream("- /dev/null /dev/zero /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/random /dev/urandom").

removal(Name, Word, place(_, Input, Trail), Effect) :-       % find ... | xargs rm
    findall(Cwd-Search, printed_by(Word, Word, found(Cwd, Search)), Searches),
    Searches \== [],
    forall(member(_-Search, Searches), ( narrows(Search) ; holds_nothing(Search) )),
    !,
    member(Cwd-Search, Searches),
    file_effect(removes_found(Name, Search), place(Cwd, Input, Trail), Effect).
removal(Name, Word, Place, Effect) :-
    path(Place, Word, keep, Path),
    (   has_gap(Path),
        arg(3, Place, Trail),
        memberchk(script(_, _), Trail),
        \+ sub_atom(Path, _, _, 0, '⟧/*')       % an empty variable turns this into `/*`
    ->  Effect = may_remove(Path)
    ;   Effect =.. [Name, Path]
    ;   trait(_, remote), trait(_, in_conversation), look(remembered(written, Path)),
        folder_of(Path, Folder), Effect = tidies(Folder)
    ).
removal(removes_tree, Word, Place, empties(Folder)) :-
    all_of(Place, Word, Folder).

% The word is `folder/*`, which spares the folder in name only.
all_of(Place, Word, Folder) :-
    arg(1, Place, Cwd),
    ( is_glob(Word) ; has_gap(Word) ),
    !,
    look(folder(Cwd, Word), Whole),
    spelled_out(Whole, Pattern),
    base_name(Pattern, Name),
    memberchk(Name, [*, **, '.*', '?*', '.[!.]*']),
    folder_of(Pattern, Folder).

transfer(moves, From, '/dev/null', _, Place, Effect) :-
    !,
    removal(removes_tree, From, Place, Effect).
transfer(Name, From, To, Manner, Place, Effect) :-
    ( Name == moves -> Links = keep ; Links = follow ),
    ( path(Place, From, Links, Source) *-> true ; Name == copies, From \== '', Source = From ),
    (   stream(To)
    ->  Effect = reads(Source)
    ;   path(Place, To, Links, Named),
        destination(From, Source, To, Named, Manner, Destination),
        (   Effect =.. [Name, Source, Destination]
        ;   replacing(Source, Destination, Effect)
        )
    ).
transfer(moves, From, _, _, Place, empties(Folder)) :-
    all_of(Place, From, Folder).

linking(Target, To, Manner, Place, Effect) :-
    path(Place, To, keep, Named),
    ( path(Place, Target, keep, Source) *-> true ; Source = Target ),     % /dev/null, say
    (   Manner == over, look(kind(Named), link)
    ->  Link = Named
    ;   destination(Target, Source, To, Named, Manner, Written), resolved(Written, keep, Link)
    ),
    (   resolved(Source, follow, Real), Effect = links(Real, Link)
    ;   look(kind(Link), unseen)                % where, as with a copy, the name is most likely new
    ->  Effect = overwrites(Link)
    ;   ( Effect = removes(Link) ; Effect = creates(Link) )
    ).

resolved(Path, Links, Real) :-
    ( look(kind(Path), unseen) -> Real = Path ; look(paths(/, Path, Links), Reals), member(Real, Reals) ).

destination(From, Source, To, Named, Manner, Destination) :-
    (   \+ sub_atom(From, _, _, 0, '/.'), From \== '.',
        (   Manner == into ; sub_atom(To, _, _, 0, /) ; memberchk(To, ['.', '..'])
        ;   atom_concat(Named, /, Followed), look(paths(/, Followed, keep), [Real]), look(kind(Real), folder)
        )
    ->  base_name(Source, Name),
        look(folder(Named, Name), Destination)
    ;   Destination = Named
    ).

% Copying one folder onto another replaces only the files that both have.
replacing(Source, Destination, Effect) :-
    (   look(kind(Destination), folder)
    ->  (   Effect = edits(Destination)
        ;   counterpart(Source, '**', Destination, _, Path),
            look(kind(Path), file),
            Effect = overwrites(Path)
        )
    ;   Effect = overwrites(Destination)
    ).

lacks(Original, Mirror, Path) :-
    member(Glob, [*, '.*']),
    counterpart(Mirror, Glob, Original, Entry, Other),
    look(kind(Other), Kind),
    (   Kind == folder
    ->  look(kind(Entry), folder), lacks(Other, Entry, Path)
    ;   Kind \== file, Path = Entry
    ).

counterpart(Folder, Glob, OtherFolder, Entry, Other) :-
    look(paths(Folder, Glob, keep), Entries),
    member(Entry, Entries),
    atom_concat(Folder, Below, Entry),
    atom_concat(OtherFolder, Below, Other).
