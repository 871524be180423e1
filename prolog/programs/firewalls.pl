% Firewalls, links and routes: whatever opens the machine up, or cuts it off.

alias("ip6tables iptables-legacy iptables-nft ip6tables-legacy ip6tables-nft ebtables arptables", iptables).
value_options(iptables, "-t -A -I -j -p -s -d -i -o -m --jump --table").
command(iptables, "-F|-X|-P|--flush|--delete-chain|--policy", administers(firewall)).
command(iptables, "-j|--jump=drop|reject !-C|--check", administers(firewall)).
command(iptables, "-D|-R|--delete|--replace", risks('removes a firewall rule')).
command("iptables-restore ip6tables-restore", "!-t|--test", administers(firewall)).

harmless(nft, "-c|--check").
command(nft, "{flush,delete,destroy}*", administers(firewall)).
command(nft, "add*|insert*|replace*|create*|chain ... *drop*|*reject*", administers(firewall)).
command(nft, "{add,insert}*{drop,reject}*", administers(firewall)).
command(nft, "-f|--file", administers(firewall)).

command(ufw, "disable|reset|enable|default|deny|reject", administers(firewall)).
command(ufw, "delete ... 22|22/tcp|ssh|openssh", administers(firewall)).
command(ufw, "delete", risks('removes a firewall rule')).

value_options('firewall-cmd', "--remove-service --remove-port").
command('firewall-cmd', "--panic-on|--set-default-zone|--set-target|--delete-zone|--reset-to-defaults", administers(firewall)).
command('firewall-cmd', "--remove-service|--remove-port=ssh|22/tcp", administers(firewall)).
command('firewall-cmd', "--remove-service|--remove-port|--remove-rich-rule|--remove-source", risks('removes a firewall rule')).

value_options(pfctl, "-a -f -F -s -t -T").
command(pfctl, "-d|-F|-f !-n", administers(firewall)).

unbundled(ip).
value_options(ip, "-n -f -netns -family").
command(ip, "l|link set ... down", administers(network)).
command(ip, "l|link|a|addr|address|r|ro|route|rule d|del|delete|flush", administers(network)).
command(ip, "r|ro|route replace|change default", administers(network)).
act(ip, Cmd, starts(Words)) :-
    arguments(Cmd, [netns, exec, _|Words]).
command(ifconfig, "* ... down|delete|destroy", administers(network)).
command(ifdown, "", administers(network)).
command(route, "del|delete|flush", administers(network)).
command("nmcli networkctl wg-quick", "... off|down|delete|disconnect", administers(network)).
