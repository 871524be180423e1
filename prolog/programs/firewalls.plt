:- begin_tests(firewalls).

test(firewalls) :-
    asks(administers,
         [ "sudo iptables -F", "ip6tables -t nat --flush", "iptables -P INPUT DROP", "iptables -A INPUT -p tcp --dport 22 -j DROP",
           "iptables-restore < rules", "nft flush ruleset", "nft 'flush ruleset'", "nft add rule inet f input drop",
           "nft 'add rule inet f input drop'", "nft -f rules", "ufw --force reset", "ufw delete allow ssh", "firewall-cmd --panic-on",
           "firewall-cmd --permanent --remove-service=ssh", "pfctl -d", "pfctl -Fall"
         ]),
    warns(risky, ["iptables -D INPUT 3", "ufw delete allow 8080", "firewall-cmd --remove-port 8080/tcp"]),
    allows([ "iptables -nvL", "iptables -A INPUT -p tcp --dport 80 -j ACCEPT", "iptables -C INPUT -j DROP", "nft list ruleset",
             "nft -c -f rules", "ufw status", "ufw allow 443", "ufw --dry-run reset", "firewall-cmd --add-port=80/tcp", "pfctl -sr"
           ]).

test(links) :-
    asks(administers,
         [ "ip link set dev eth0 down", "ip -4 addr flush dev eth0", "ip route del default", "ip route replace default via 10.0.0.1",
           "ip netns exec lab iptables -F", "ifconfig en0 down", "ifdown eth0", "route -n flush", "nmcli networking off"
         ]),
    allows(["ip -br a", "ip link set eth0 up", "ip route show", "ifconfig -a", "route -n", "nmcli device status"]).

:- end_tests(firewalls).
