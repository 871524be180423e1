% The clients of code forges, and version control other than git.

value_options("gh glab tea", "-R -X -H -f -F -q -b --repo --method --header --field --raw-field --jq --title --body
                              --hostname --input --visibility --desc --filename --notes --body-file").
harmless("gh glab tea", "help").

command("gh glab tea", "repo|repos|project|issue|gist|snippet|codespace|cs delete|rm", erases(forge)).
command("gh glab", "secret|variable|ssh-key|gpg-key|deploy-key delete|remove", erases(secret)).
command("gh glab", "repo archive|transfer|rename", publishes).
command(gh, "repo edit --visibility", publishes).
command(gh, "repo sync --force", erases('remote history')).
command("gh glab tea", "pr|mr|pull|pulls merge|accept !--disable-auto", publishes).
command("gh glab tea", "release|releases create !-d|--draft", publishes).
command("gh glab tea", "release|releases delete|delete-asset|rm", publishes).
command(gh, "release upload --clobber", publishes).
command("gh glab", "run|ci|label delete", risks('deletes records from a forge')).
command("gh glab", "api -X|--method=delete !*/comments/*|*/labels/*|*/reactions/*|*/caches*|*starred/*", erases(forge)).
command("gh glab", "api */merge -X|--method=put", publishes).
command(gh, "api graphql -f|-F|--field|--raw-field=*mutation*delete{ref,issue,project,package}*", erases(forge)).
command(gh, "auth token", shows_secret).
command("gh glab", "auth status -t|--show-token", shows_secret).

act(gh, Cmd, publishes(Command)) :-
    fits(Cmd, "release edit"),
    value(Cmd, "--draft", false),
    described(Cmd, Command).
act("gh glab tea", Cmd, Act) :-
    fits(Cmd, "pr|mr|pulls checkout|co"),
    arguments(Cmd, Arguments),
    ( Act = rewrites_tree(:/) ; ( has(Cmd, "--force") ; memberchk('-f', Arguments) ), Act = discards(changed, :/) ).
act("gh glab", Cmd, Act) :-
    arg(1, Cmd, Forge),
    operands(Cmd, [Noun, Verb|Words]),
    memberchk(Noun-Verb, [gist-create, gist-new, snippet-create, release-create, release-upload]),
    ( member(Word, Words), Act = sends(Word, Forge) ; input(Cmd, Text), Act = sends_text(Text, Forge) ).
act(gh, Cmd, sends(Word, gh)) :-
    value(Cmd, "--body-file --input", Word).

value_options(hg, "-R -r --repository --rev --cwd").
harmless(hg, "-n|-p|--dry-run|--print").
command(hg, "update|up|checkout|co|revert -C|--clean|--no-backup", erases(uncommitted)).
command(hg, "purge|clean", erases(uncommitted)).
command(hg, "strip|rollback", erases('commit history')).
act("hg svn jj", Cmd, rewrites_tree('.')) :-
    fits(Cmd, "update|up|checkout|co|switch|merge|rebase|unshelve|edit|new|undo").
command(svn, "revert", erases(uncommitted)).
command(svn, "cleanup --remove-unversioned|--remove-ignored", erases(uncommitted)).
command(svn, "delete|del|remove|rm --force", erases(uncommitted)).
command(svn, "delete|del|remove|rm ... *://*|^/*", risks('deletes from the shared repository')).
value_options(jj, "-R --repository").
command(jj, "abandon|restore", risks('leaves changes to the operation log')).
command(jj, "op|operation abandon", erases('commit history')).
