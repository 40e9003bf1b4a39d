# A mock GTP engine for Hex, which plays the first free cell of its board. At each `genmove` it adds
# the colour and its stones to the file `seen`. Its first argument names its dialect:
#   kata      knows no swap word, and wants whole numbers for its times
#   mohex     like Benzene, accepts `swap-pieces` and leaves the stone
#   wolve     the same, with its own command for budgets
#   short     has only Benzene's `time_left`, of two arguments
#   timeless  has no command for time
#   turns     refuses a stone out of turn
#   twice     prints each of its moves twice
# With a second argument, it answers a lone black stone by that swap word whenever it thinks it may.
dialect=$1 swap=$2 allow=1
case $dialect in
kata | turns | twice) listed="time_settings time_left" ;;
mohex) listed="param_game param_mohex time_left" ;;
wolve) listed="param_game param_wolve time_left" ;;
short) listed=time_left ;;
esac

answer() { printf '= %s\n\n' "$*"; }
refuse() { printf '? %s\n\n' "$*"; }
is_benzene() { [ "$dialect" = mohex ] || [ "$dialect" = wolve ]; }

play() {
    case $2 in
    swap-pieces) if is_benzene && [ $allow = 1 ]; then swapped=yes; answer; else refuse vertex; fi ;;
    swap*) refuse vertex ;;
    *)
        if [ "$dialect" = turns ] && [ "$1" != "$turn" ]; then refuse out of turn; return; fi
        case $stones in *:$2*) refuse occupied; return ;; esac
        stones="$stones $1:$2" turn=$(echo "$1" | tr bw wb)
        answer ;;
    esac
}

generate() {
    echo "$1" $(printf '%s\n' $stones | sort) >>seen
    case $swap,$allow,$swapped,$1,$stones in
    swap*,1,,w,\ b:??) swapped=yes; answer "$swap"; return ;;
    esac
    for cell in $cells; do
        case $stones in *:$cell*) ;; *) break ;; esac
    done
    stones="$stones $1:$cell" turn=$(echo "$1" | tr bw wb)
    answer "$cell"
    [ "$dialect" != twice ] || answer "$cell"
}

while read -r command first second third; do
    case $command in
    list_commands) answer $listed ;;
    boardsize)
        cells=$(for row in $(seq "$second"); do printf "%s$row\n" a b c d e | head -n "$first"; done)
        answer ;;
    clear_board) stones= swapped= turn=b; answer ;;
    play) play "$first" "$second" ;;
    genmove) generate "$first" ;;
    param_game) allow=$second; answer ;;
    param_mohex | param_wolve) answer ;;
    time_settings | time_left)
        case $dialect,$first$second$third,$third in
        *.*) refuse not an integer ;;
        mohex,*,?* | wolve,*,?* | short,*,?*) refuse too many arguments ;;
        *) answer ;;
        esac ;;
    quit) exit ;;
    *) refuse unknown command ;;
    esac
done
