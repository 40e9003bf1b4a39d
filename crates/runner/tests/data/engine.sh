# A mock engine for Hex, in UGI and GTP, and for one move of Oware in UCI. It plays the first free
# cell of a 3x3 board. Its argument names a vice. It notes its process ids in the file `pids`.
vice=$1
echo $$ >>pids
case $vice in
slow-start) sleep 3 ;;
no-start) echo "no weights found" >&2; exit 1 ;;
stubborn | hang) sleep 600 & echo $! >>pids ;;
esac

choose() {
    case $vice in
    exit) echo "out of cheese" >&2; exit 7 ;;
    hang) : >thinking; wait ;;
    flood) yes "info string $(printf %0500d 0)" ;;
    long-line) yes | tr -d '\n' ;;
    noisy) yes | head -c 1000000 >&2; echo "last words" >&2; exit 1 ;;
    slow) sleep 0.05 ;;
    cold) sleep 3; vice= ;;
    exit-once) [ -e exited ] || { : >exited; exit 7; } ;;
    late-copy) [ -z "$move" ] || echo "bestmove $move" ;;
    esac
    for move in a1 b1 c1 a2 b2 c2 a3 b3 c3; do
        case $taken in *$move*) ;; *) break ;; esac
    done
    case $vice in
    illegal) move=z99 ;;
    resign) move=resign ;;
    swap-*) [ ${#taken} = 2 ] && move=$vice ;;
    stuck) move=a1 ;;
    esac
    line="$move c3"
    case $vice,$taken in
    oware,*[A-F]) move=c line=cD ;;
    oware,*) move=C line=Cd ;;
    esac
}

while read -r command rest; do
    case $command in
    ugi | uci)
        printf 'option name %s type string\n' Game Seed "Hash Size"
        [ $command = ugi ] || echo "option name EngineTurn type combo"
        echo "${command}ok" ;;
    isready) echo readyok ;;
    position)
        taken=$rest
        case $vice,$rest in
        eager,*) echo "bestmove z9" ;;
        no-fen,fen*) echo "info string error: no fen" ;;
        esac ;;
    go)
        choose
        printf 'info depth 2 score cp -125 pv %s nodes 42\r\nbestmove %s\r\n' "$line" "$move"
        [ "$vice" != twice ] || echo "bestmove $move" ;;
    uginewgame) move= ;;
    setoption | ucinewgame) ;;
    list_commands) printf 'a banner\n= play\ntime_settings\ntime_left\nset_random_seed\n\n' ;;
    clear_board) taken=; printf '=\n\n' ;;
    play) taken=$taken${rest#* }; printf '=\n\n' ;;
    genmove) choose; taken=$taken$move; printf '= %s\n\n' "$move" ;;
    quit) [ "$vice" = stubborn ] || exit ;;
    *) printf '=\n\n' ;;
    esac
done
wait
