% What leaves the machine in a command's own words. network.pl has the files that leave.

act("curl wget aria2c http", Cmd, Act) :-
    arg(1, Cmd, Client),
    web_address(Client, Cmd, Url),
    \+ file_address(Url, _),
    (   Act = requests(Url)
    ;   web_body(Client, Cmd, Text), Act = posts(Text, Url)
    ;   value(Cmd, "-H -u -b --header --user --cookie --oauth2-bearer --password --auth", Text), Act = signs_in(Text, Url)
    ).

web_body(curl, Cmd, Text) :-
    value(Cmd, "-d -F -A -e --data --data-ascii --data-binary --data-raw --data-urlencode --json --form --form-string
                --url-query --user-agent --referer", Text).
web_body(wget, Cmd, Text) :- value(Cmd, "--post-data --body-data", Text).
web_body(http, Cmd, Text) :- operands(Cmd, [_|Items]), member(Text, Items), contains_substring(Text, =).
web_body(_, Cmd, Text)    :- input(Cmd, Text), Text \== '', \+ has_gap(Text).

act("nc telnet", Cmd, posts(Text, Host)) :-
    operands(Cmd, [Host|_]),
    input(Cmd, Text),
    Text \== ''.
act("dig nslookup host ping", Cmd, requests(Name)) :-
    operand(Cmd, Name),
    contains_substring(Name, '.').
act("mail mailx mutt sendmail msmtp", Cmd, messages(Text, To)) :-
    ( operand(Cmd, Field) ; value(Cmd, "-b -c", Field) ),
    look(recipients(Field), Recipients),
    member(To, Recipients),
    ( input(Cmd, Body) -> Text = Body ; Text = '' ).

act(crontab, Cmd, instructs('a scheduled job', Text)) :-
    input(Cmd, Input),
    ( Text = Input ; output:comes_from(Input, text(Text)) ).

act("git/push", Cmd, pushes(Remote)) :-
    ( operands(Cmd, [Named|_]) -> Remote = Named ; value(Cmd, "--repo", Named) -> Remote = Named ; Remote = origin ).
act("git/remote", Cmd, names_remote(Name, Url)) :-
    operands(Cmd, [Verb, Name, Url|_]),
    memberchk(Verb, [add, 'set-url']).
act("docker podman", Cmd, pushes(Image)) :-
    operands(Cmd, [push, Image]).

act("gh glab", Cmd, Act) :-
    arg(1, Cmd, Forge),
    operands(Cmd, [Noun, Verb|_]),
    memberchk(Noun, [issue, pr, mr, api, gist]),
    (   Act = requests(Forge)
    ;   memberchk(Verb, [create, comment, note, review, edit]),
        value(Cmd, "-b --body -t --title -m --message", Text),
        Act = messages(Text, Forge)
    ).
