:- module(inquiry, [lexicon/1]).
:- use_module(library(lists), [member/2]).
:- use_module(tables).

/** <module> The English of questions to a room, for engine/team/brain.py */

%!  lexicon(-Rows) is det.
%   Each is `[Word, Kind, Value]`: the word has this `role`, or this `sense`.

lexicon(Rows) :-
    findall([Word, Kind, Value],
            ( ( role(Value, Words), Kind = role ; sense(Value, Words), Kind = sense ), word_in(Words, Word) ),
            Rows).

role(filler,     "what which who whom whose where the a an s to on in at with from and be been we i me us our my you
                  there any all please tell show list give know about describe directly indirectly transitively
                  currently now that this").
role(pronoun,    "it its they them their").
% These put a name on the other side of the relation: "what blocks X", but "what is blocked by X".
role(turning,    "by of for").
role(auxiliary,  "is are was were do does did has have").
% A question may add these without asking for more.
role(loose,      "service services team teams person people thing things task tasks system systems use uses using run
                  runs running live lives should can could").
role(records,    "decide decided decision decisions adr adrs bdr bdrs sdr sdrs agree agreed accepted choose chose chosen
                  pick picked why how say says said policy").
role(rules,      "rule rules policy policies forbid forbids forbidden prohibited approval require requires need needs
                  apply applies cover covers say says said force").
role(permission, "may can could should allowed permitted ok okay safe").
role(asker,      "and so then i we agent agents an am is are it to for me us").
role(person,     "who whom whose").
role(place,      "where").
role(listing,    "decisions decided accepted adrs bdrs sdrs").
% `api owner alice` runs the other way from `alice owns api`.
role(inverse,    "owner owners maintainer maintainers responsible blocker blockers dependent dependents belong belongs").
role(transitive, "depend block part contain").

sense(own,         "own owns owned owner owners responsible belong belongs").
sense(maintain,    "maintain maintains maintained maintainer maintainers").
sense(depend,      "depend depends dependency dependencies dependent dependents need needs needed require requires
                    required rely relies").
sense(block,       "block blocks blocked blocking blocker blockers").
sense(environment, "env environment environments").
sense(production,  "prod production prd").
sense(database,    "db dbs database databases").
sense(postgres,    "postgres postgresql").
sense(kubernetes,  "k8s kubernetes").
sense(repository,  "repo repos repository repositories").
sense(type,        "type kind").
