% Clients that fetch, send, and run commands on other machines.

% HTTP

value_options(curl, "-A -b -C -d -e -F -H -m -o -P -Q -r -T -u -U -w -x -X -y -Y -z --data --data-ascii --data-binary --data-raw
                     --data-urlencode --json --form --form-string --header --cookie --user --user-agent --referer --request --url
                     --url-query --output --output-dir --upload-file --write-out --proxy --noproxy --max-time --connect-timeout
                     --retry --retry-delay --retry-max-time --max-redirs --range --resolve --connect-to --limit-rate --proto
                     --interface --unix-socket --oauth2-bearer --continue-at").
option_is(curl, "-E -K --cert --key --cacert --config --netrc-file", uses).
option_is(curl, "-c -D --cookie-jar --dump-header --trace --trace-ascii --stderr", overwrites).
value_options(wget, "-O -P -t -T -w -U -e -l -A -R -D -I -X -Q -B --output-document --directory-prefix --header --method --tries
                     --timeout --post-data --post-file --body-data --body-file --user --password --user-agent").
option_is(wget, "-i --input-file --certificate --private-key --ca-certificate --load-cookies", uses).
option_is(wget, "-o --output-file --save-cookies", overwrites).
value_options(aria2c, "-o -d -x -s -j -k -i --out --dir --header").
alias("https xh xhs", http).
value_options(http, "-a -A -o -p --auth --auth-type --output --print --session --timeout --verify --proxy --raw").
option_is(http, "--cert --cert-key", uses).
harmless(http, "--offline").

act("curl wget aria2c http", Cmd, Act) :-
    arg(1, Cmd, Client),
    web_address(Client, Cmd, Url),
    web_act(Client, Cmd, Url, Act).
act("curl wget aria2c http", Cmd, Act) :-
    arg(1, Cmd, Client),
    once(web_address(Client, Cmd, Url)),
    (   arguments(Cmd, Words), member(Text, Words), has_gap(Text), Act = sends_text(Text, Url)
    ;   web_upload(Client, Cmd, Word), upload_act(Word, Cmd, Url, Act)
    ).
output("curl wget http", Cmd, Output) :-
    arg(1, Cmd, Client),
    web_address(Client, Cmd, Url),
    ( file_address(Url, Word) -> Output = contents(Word) ; Output = download(Url) ).

web_address(http, Cmd, Url) :-
    !,
    operands(Cmd, [First|Rest]),
    ( word_like("get|post|put|patch|delete|head|options", First) -> Rest = [Url|_] ; Url = First ).
web_address(_, Cmd, Url) :- ( operand(Cmd, Url) ; value(Cmd, "--url", Url) ).

file_address(Url, Word) :- atom_concat('file://', Word, Url).

web_act(_, _, Url, reads(Word)) :- file_address(Url, Word).
web_act(Client, Cmd, Url, Act) :-
    web_saving(Client, Cmd, Url, Saving),
    ( value(Cmd, "--output-dir --dir", Folder) -> Act = within(Folder, Saving) ; Act = Saving ).
web_act(Client, Cmd, Url, erases(remote, Request)) :-
    ( Client == http -> fits(Cmd, "delete") ; fits(Cmd, "-X|--request|--method=delete") ),
    \+ loopback_address(Url),
    atom_concat('DELETE ', Url, Request).

web_saving("curl http", Cmd, Url, downloads(Url, Word)) :- value(Cmd, "-o --output", Word).
web_saving(curl, Cmd, Url, downloads(Url, Name)) :- has(Cmd, "-O --remote-name --remote-name-all"), served_name(Url, Name).
web_saving(http, Cmd, Url, keeps_existing(downloads(Url, Name))) :- fits(Cmd, "-d|--download !-o|--output"), served_name(Url, Name).
web_saving("wget aria2c", Cmd, Url, Act) :-     % left to name the file, they number a new one
    \+ has(Cmd, "--spider"),
    (   value(Cmd, "-O --output-document", Word)
    ->  Act = downloads(Url, Word)
    ;   ( arg(1, Cmd, aria2c), value(Cmd, "-o --out", Name) -> true ; served_name(Url, Name) ),
        ( value(Cmd, "-P -d --directory-prefix", Folder) -> true ; Folder = '.' ),
        Act = within(Folder, keeps_existing(downloads(Url, Name)))
    ).

served_name(Url, Name) :-
    split_string(Url, "?#", "", [Path|_]),
    base_name(Path, Name).

loopback_address(Url) :-
    ( atomic_list_concat([_, Rest|_], '://', Url) -> true ; Rest = Url ),
    split_string(Rest, "/?#", "", [Authority|_]),
    split_string(Authority, "@", "", Parts),
    last(Parts, Place),
    split_string(Place, ":", "", [Host|_]),
    ( word_like("localhost|*.localhost|127.*[0-9]|0.0.0.0|", Host) ; sub_string(Place, 0, _, _, "[::1]") ),
    !.

web_upload(curl, Cmd, Word) :- value(Cmd, "-T --upload-file", Word).
web_upload(curl, Cmd, Word) :- value(Cmd, "-d -H --data --data-ascii --data-binary --json --header", Data), atom_concat(@, Word, Data).
web_upload(curl, Cmd, Word) :- value(Cmd, "--data-urlencode --url-query", Data), \+ assignment(Data, _, _), attached_file(Data, @, Word).
web_upload(curl, Cmd, Word) :- value(Cmd, "-F --form", Field), member(Mark, [=@, =<]), attached_file(Field, Mark, Word).
web_upload(wget, Cmd, Word) :- value(Cmd, "--post-file --body-file", Word).
web_upload(http, Cmd, Word) :- operands(Cmd, [_|Items]), member(Item, Items), attached_file(Item, @, Word).
web_upload(http, _, -).

attached_file(Field, Mark, Word) :-
    atomic_list_concat([_, Rest|_], Mark, Field),
    split_string(Rest, ";", "\"", [Name|_]),
    atom_string(Word, Name).

upload_act(Word, Cmd, To, Act) :-
    ( memberchk(Word, [-, '/dev/stdin']) -> input(Cmd, Text), Act = sends_text(Text, To) ; Act = sends(Word, To) ).

% Sockets and mail

alias("ncat netcat nc.traditional nc.openbsd", nc).
value_options(nc, "-e -c -p -s -w -i -q -x -X --exec --sh-exec").
value_options("mail mailx mutt sendmail msmtp", "-s -a -A -b -c -f -r --subject --attach").
act("nc telnet mail mailx mutt sendmail msmtp", Cmd, Act) :-
    ( operand(Cmd, To) -> true ; To = 'the network' ),
    ( Word = (-) ; value(Cmd, "-a -A --attach", Word) ),
    upload_act(Word, Cmd, To, Act).
act(nc, Cmd, runs_download(Peer)) :-
    value(Cmd, "-e -c --exec --sh-exec", Program),
    obeys_its_input(Program),
    ( operand(Cmd, Peer) -> true ; Peer = 'the network' ).
act(nc, Cmd, interprets(shell, Line)) :- value(Cmd, "-e -c --exec --sh-exec", Line).
output("nc telnet", Cmd, download(Peer)) :- ( operand(Cmd, Peer) -> true ; Peer = 'the network' ).

unbundled(socat).
act(socat, Cmd, Act) :-
    socat_ends(Cmd, Peer, End),
    split_string(End, ",", "", [Address|_]),
    (   atomic_list_concat([Type, Word|_], :, Address)
    ->  (   word_like("exec|system|shell", Type)
        ->  ( obeys_its_input(Word) -> Act = runs_download(Peer) ; Act = interprets(shell, Word) )
        ;   word_like("file|open|gopen", Type), Act = sends(Word, Peer)
        )
    ;   ( word_like("stdin|stdio", Address) -> Word = (-) ; atom_string(Word, Address) ),
        upload_act(Word, Cmd, Peer, Act)
    ).
output(socat, Cmd, download(Peer)) :- socat_ends(Cmd, Peer, _).

socat_ends(Cmd, Peer, End) :-
    operands(Cmd, Operands),
    append(_, [One, Other], Operands),
    member(Peer-End, [One-Other, Other-One]),
    word_like("tcp*:*|udp*:*|openssl*:*|ssl*:*|socks*:*", Peer).

obeys_its_input(Line) :-
    split_string(Line, " ", "'\"", [Word|_]),
    base_name(Word, Name),
    program_name(Name, Program),
    memberchk(Program, [sh, python, perl, 'cmd.exe']).

% SSH, whose options may also follow the host

alias(autossh, ssh).
options_come_first("ssh sshpass").
value_options(ssh, "-B -b -c -D -E -e -I -J -L -l -m -O -o -P -p -Q -R -S -W -w").
value_options("scp sftp", "-b -c -D -J -l -o -P -S -X").
option_is("ssh scp sftp", "-i -F", uses).
value_options(sshpass, "-p -d -P").
option_is(sshpass, "-f", uses).
wrapper(sshpass, 0).
harmless(ssh, "-G|-V|-Q").

act(ssh, Cmd, Act) :-
    operands(Cmd, [Login|Rest]),
    login_host(Login, Host),
    parse_command(ssh, Rest, '', Later),
    operands(Later, Words),
    (   as_line(Words, interprets(shell, Line))
    ->  ( Act = on(Host, interprets(shell, Line)) ; Act = sends_text(Line, Host) )
    ;   Act = on(Host, runs_file(shell, -))
    ).
act("ssh sftp", Cmd, Act) :-
    operands(Cmd, [Login|_]),
    upload_act(-, Cmd, Login, Act).
act("ssh scp sftp", Cmd, interprets(shell, Line)) :-
    value(Cmd, "-o", Setting),
    assignment(Setting, Name, Line),
    word_like("proxycommand|localcommand", Name).
act(sftp, Cmd, Act) :-
    operands(Cmd, [Login|_]),
    login_host(Login, Host),
    input(Cmd, Batch),
    split_string(Batch, "\n", " -@\t\r", Lines),
    member(Line, Lines),
    atomic_list_concat([Verb|Words], ' ', Line),
    once(( member(Word, Words), \+ word_like("-*|", Word) )),
    ( word_like("put|mput|reput", Verb) -> Act = sends(Word, Host) ; Verb == rm, Act = on(Host, removes(Word)) ).

login_host(Login, Host) :-
    atomic_list_concat(Parts, @, Login),
    last(Parts, Host).

% Copying between machines

value_options(rsync, "-e -f -B -M -T --rsh --filter --exclude --include --exclude-from --include-from --files-from --rsync-path
                      --chmod --chown --port --bwlimit --timeout --link-dest --compare-dest --backup-dir --suffix --log-file
                      --password-file --max-size --min-size --partial-dir --temp-dir --info --out-format").
harmless(rsync, "-n|--dry-run|--list-only").

act("scp rsync", Cmd, Act) :-
    operands(Cmd, Operands),
    append(Sources, [To], Operands),
    member(From, Sources),
    copy_side(From, Origin, Source),
    copy_side(To, Target, Folder),
    copy_landing(Cmd, Source, Folder, Landing),
    (   copy_between(Origin, Target, Source, Folder, Landing, Cmd, Act)
    ;   rsync_deletes(Cmd), ( Origin == Target -> Model = Source ; Model = From ), on_side(Target, mirrors(Model, Landing), Act)
    ;   has(Cmd, "--remove-source-files"), on_side(Origin, removes_tree(Source), Act)
    ).

copy_between(here, here, Source, Folder, _, Cmd, Act) :-
    !,
    ( rsync_contents(Cmd, Source) -> atom_concat(Source, '.', From) ; From = Source ),
    ( has(Cmd, "-b --backup --ignore-existing") -> Act = keeps_existing(copies(From, Folder)) ; Act = copies(From, Folder) ).
copy_between(Origin, Target, Source, _, _, _, Act) :-
    ( Target = host(To) -> true ; To = 'this machine' ),
    on_side(Origin, sends(Source, To), Act).
copy_between(host(Host), here, _, _, Landing, _, downloads(Host, Landing)).
copy_between(_, host(Host), _, _, Landing, Cmd, on(Host, overwrites(Landing))) :- \+ rsync_deletes(Cmd).

% A colon before any slash, and outside any gap, ends the name of a host.
copy_side(Word, host(Host), Path) :-
    sub_atom(Word, Before, 1, After, :),
    sub_atom(Word, 0, Before, _, Login),
    \+ word_like("*/*|*⟦[0-9]|*⟦[0-9]*[0-9]|", Login),
    !,
    login_host(Login, Host),
    sub_atom(Word, _, After, 0, Rest),
    ( Rest == '' -> Path = '.' ; atom_concat('~/', Below, Rest) -> atom_concat('./', Below, Path) ; Path = Rest ).
copy_side(Word, here, Word).

copy_landing(Cmd, Source, To, Landing) :-
    (   \+ rsync_contents(Cmd, Source),
        ( word_like("*/|.|..|~", To) ; rsync_deletes(Cmd) ; operands(Cmd, [_, _, _|_]) )
    ->  base_name(Source, Name), atomic_list_concat([To, Name], /, Landing)
    ;   Landing = To
    ).

on_side(here, Act, Act).
on_side(host(Host), Act, on(Host, Act)).

rsync_contents(Cmd, Source) :- arg(1, Cmd, rsync), sub_atom(Source, _, 1, 0, /).
rsync_deletes(Cmd) :- has(Cmd, "--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded").
