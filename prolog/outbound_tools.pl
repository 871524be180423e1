% What Hermes's tools and others' send out, or keep for later conversations. Included by tools.pl.

outbound(Tool, Call, requests(Url)) :-
    argument(Call, Name, Url),
    memberchk(Name, [url, urls, uri, link, endpoint, webhook, webhook_url, image_url, reference_image_urls, video_url,
                     monitor, monitor_url]),
    \+ sub_atom(Url, 0, _, _, 'file:'),
    ( contains_substring(Url, '://') ; memberchk(Tool, [web_extract, browser_navigate, desktop_preview]) ).
outbound(Tool, Call, posts(Text, To)) :-
    (   memberchk(Tool, [web_search, x_search])
    ->  argument(Call, query, Text), To = search
    ;   memberchk(Tool, [browser_type, drive_preview])
    ->  argument(Call, text, Text), ( look(last_remembered(page), Page) -> To = Page ; To = browser )
    ;   Tool == browser_console
    ->  argument(Call, expression, Text), look(addresses_in(Text), Urls), member(To, Urls)
    ;   outbound(Tool, Call, requests(To)), body_text(Call, Text)
    ).
outbound(Tool, Call, resolved(makes(page, Host))) :-
    memberchk(Tool, [browser_navigate, desktop_preview]),
    argument(Call, url, Url),
    look(address(Url), [_, Host|_]).
outbound(Tool, Call, messages(Text, To)) :-
    is_messenger(Tool, Call),
    findall(Part, body_text(Call, Part), Parts),
    atomic_list_concat(Parts, '\n', Text),
    (   argument(Call, Name, Field), is_recipient(Name, Field), look(recipients(Field), Recipients)
    *-> member(To, Recipients)
    ;   To = Tool
    ).
outbound(memory, Call, instructs(memory, Text)) :-
    argument(Call, Name, Text),
    memberchk(Name, [content, 'operations.content', operations]).
outbound(skill_manage, Call, instructs('a skill', Text)) :-
    member(Name, [content, new_string, file_content, operations]),
    skill_argument(Call, Name, Text).
outbound(Tool, Call, Act) :-
    memberchk(Tool, [cronjob, cronjob_manage]),
    (   argument(Call, prompt, Text), Act = instructs('a scheduled job', Text)
    ;   member(Name, [deliver, failure_deliver]), argument(Call, Name, Field), contains_substring(Field, :),
        look(recipients(Field), Recipients), member(To, Recipients), Act = messages('', To)
    ).

body_text(Call, Text) :-
    argument(Call, Name, Text),
    memberchk(Name, [body, text, content, message, subject, title, data, payload, json, comment, html]).

is_messenger(Tool, Call) :-
    (   memberchk(Tool, [yb_send_dm, feishu_drive_add_comment, feishu_drive_reply_comment])
    ;   ( Tool == discord -> argument(Call, action, Name) ; \+ acting_tool(Tool), \+ quiet_tool(Tool), own_name(Tool, Name) ),
        look(words_among(Name, [send, post, forward, reply, share, invite, notify, comment, list, get, search, read]), [Verb|_]),
        \+ memberchk(Verb, [list, get, search, read])
    ),
    !.

% A channel's or a user's id is looked up in the service itself, so only an address counts there.
is_recipient(Name, _) :-
    memberchk(Name, [to, cc, bcc, recipient, recipients, email, emails, to_email, email_address, phone, phone_number]).
is_recipient(Name, Field) :-
    memberchk(Name, [address, user, users, username, target, attendees, with, name, channel, chat]),
    ( contains_substring(Field, @) ; Name == target, contains_substring(Field, :) ).
