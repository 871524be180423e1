:- module(prose_marks, [names_production/1, names_other_environment/1, means_production/1, parts/2, name_in/2,
                        is_source_file/1]).
:- use_module(library(lists), [append/3, member/2, nextto/3]).
:- use_module(paths).
:- use_module(secrets, []).
:- use_module(tables).

/** <module> What a name gives away: its environment, and whether it is only source */

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

production("prod production prd").
other_environment("staging stage stg dev development test testing qa uat sandbox local preprod nonprod scratch").
undoes("non pre not").
run_together("db database sql pg server srv host env cluster data api app web us eu").

%!  names_production(+Text) is semidet.
%   As `prod1`, `proddb` and `ordersProd` do, and `product`, `non-prod` and `prod-like` do not.

names_production(Text) :-
    parts(Text, Parts),
    append(_, [Before, Part|After], [''|Parts]),
    production(Mark),
    ( Part == Mark ; ( atom_concat(Mark, Rest, Part) ; atom_concat(Rest, Mark, Part) ), run_together(Rest) ),
    \+ undoes(Before),
    After \= [like|_],
    !.

%!  names_other_environment(+Text) is semidet.

names_other_environment(Text) :-
    parts(Text, Parts),
    ( member(Part, Parts), other_environment(Part) ; nextto(Before, Part, Parts), undoes(Before), production(Part) ),
    !.

%!  means_production(+Value) is semidet.

means_production(Value) :-
    downcase_atom(Value, Lower),
    production(Lower).

%!  parts(+Text, -Parts) is det.
%   The runs of letters, in lower case. A capital after a small letter starts a new one.

parts(Text, Parts) :-
    atom_codes(Text, Codes),
    spaced(Codes, 0'\s, Spaced),
    split_string(Spaced, " ", "", Strings),
    findall(Part, ( member(String, Strings), String \== "", downcase_atom(String, Part) ), Parts).

spaced([], _, []).
spaced([Code|Codes], Previous, Spaced) :-
    (   code_type(Code, upper), code_type(Previous, lower) -> Spaced = [0'\s, Code|Rest]
    ;   ( code_type(Code, upper) ; code_type(Code, lower) ) -> Spaced = [Code|Rest]
    ;   Spaced = [0'\s|Rest]
    ),
    spaced(Codes, Code, Rest).

%!  name_in(+Text, -Name) is nondet.
%   Each name that the graph may know something in Text by: "Orders DB" may be `orders-db`.

name_in(Text, Name) :-
    findall(Found, ( ( Spelling = Text ; downcase_atom(Text, Spelling) ), spelt_in(Spelling, Found) ), All),
    sort(All, Names),
    member(Name, Names),
    Name \== ''.

spelt_in(Text, Name) :-
    member(Separators, [" ,/:=@'\"", " ,/:=@'\"."]),
    split_string(Text, Separators, "", Words),
    (   member(Word, Words), atom_string(Name, Word)
    ;   nextto(First, Second, Words), member(Joint, [-, '_']), atomic_list_concat([First, Second], Joint, Name)
    ).

%!  is_source_file(+Path) is semidet.

is_source_file(Path) :-
    base_name(Path, Name),
    \+ is_glob(Name),
    extension(Name, _, Extension),
    once(( secrets:source_extension(Extension) ; word_in("yml yaml toml ini conf json tfvars txt", Extension)
         ; wildcard_match("Dockerfile*", Name) )).
