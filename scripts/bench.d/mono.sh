# shellcheck shell=bash disable=SC2154
# What recording costs Mono's C# compiler, from prowl's start to its exit.

# compare MODE PAUSED-TARGET LOGGING-TARGET STOCK-OPTIONS SOURCE [RUNTIME-FLAG...]
compare() {
    local mode=$1 paused=$2 logging=$3 options=$4 plain stock
    local compile=("${@:6}" /usr/lib/mono/4.5/mcs.exe -target:library -out:shop.dll "$logs/$5")
    local record=("$prowl" record --mode "$mode" -o mono.prowl)

    measure mono "${compile[@]}"
    plain=$seconds
    measure "$root/scripts/offline" mono "--profile=log:$options,output=stock.mlpd" "${compile[@]}"
    stock=$seconds
    rm stock.mlpd
    measure "${record[@]}" --paused -- mono "${compile[@]}"
    row "mono: $mode, paused / plain" "$(ratio "$seconds" "$plain")" "<= $paused" \
        "$seconds s, $plain s"
    measure "${record[@]}" -- mono "${compile[@]}"
    row "mono: $mode, logging / plain" "$(ratio "$seconds" "$plain")" "<= $logging" \
        "$seconds s; the stock profiler's $options: $(ratio "$stock" "$plain")"
}

compare sample 1.05 1.15 sample=1000 large.cs
compare calls 1.5 2.8 calls small.cs -O=-aot
compare alloc 1.1 3 alloc,maxframes=32 large.cs
