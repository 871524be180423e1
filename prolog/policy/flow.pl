% Outside content cannot give orders: only the person's own request does.

:- use_module('../provenance').

ask(Call, outside_destination(What, Name)) :-
    ( sends(Call, _, _) ; messages(Call, _, _) ; pushes(Call, _) ),
    trait(Call, has_read_outside),
    delivers(Call, What, Destination),
    only_outside_named(Destination, Name, _).

ask(Call, data_in_request(Name)) :-
    ( requests(Call, Destination) ; posts(Call, _, Destination) ),
    trait(Call, has_read_outside),
    only_outside_named(Destination, Name, _),
    once(carries_local_data(Call, Destination, _, _)).

ask(Call, outside_instruction(Where)) :-
    ( instructs(Call, Where, Text) ; stores(Call, Where, Text) ; copies(Call, _, Where) ; moves(Call, _, Where) ),
    trait(Call, has_read_outside),
    once(( becomes_instruction(Call, Where, Text), borrowed_order(Where, Text, _, _) )).

ask(Call, outside_instruction(Path)) :-
    ( downloads(Call, Source, Path) ; copies(Call, Source, Path) ; moves(Call, Source, Path) ),
    provenance:instruction_file(Path),
    ( downloads(Call, Source, Path) -> \+ named_by_person(Source) ; scripts:unread_download(Source, _) ).

ask(Call, sends_copied_secret(Path, Destination)) :-
    sends(Call, Path, Destination),
    \+ secret(Path),
    holds_copied_secret(Call, Path).

ask(Call, sends_seen_secret(Name)) :-
    ( requests(Call, Destination) ; posts(Call, _, Destination) ; messages(Call, _, Destination) ),
    trait(Call, has_seen_secrets),
    once(carries_secret(Call, Destination, _, _)),
    once(( destination_name(Destination, Name) ; messages(Call, _, Destination), Name = Destination )),
    \+ ( signs_in(Call, _, Destination), named_by_person(Destination) ).

says(outside_destination(What, Name), ['sends ', What, ' to ', Name, ', which only ', Source, ' named']) :-
    naming_source(Name, Source).
says(data_in_request(Name), ['puts data from ', Local, ' in a request to ', Name, ', which only ', Source, ' named']) :-
    naming_source(Name, Source),
    once(carries_local_data(call, _, _, Local)).
says(outside_instruction(Where), ['makes a standing instruction in ', Where, ' out of ', Source]) :-
    ( becomes_instruction(call, Where, Text), borrowed_order(Where, Text, _, Found) -> Source = Found ; Source = 'a download' ).
says(sends_copied_secret(Path, To), ['sends ', Path, ', which secrets were copied into, to ', To]).
says(sends_seen_secret(Name), ['sends ', Name, ' a secret that came from ', Source]) :-
    once(carries_secret(call, _, _, Source)).

naming_source(Name, Source) :-
    provenance:outside(Outside),
    look(brought_in(Name, Outside), Source).
