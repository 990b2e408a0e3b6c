# shellcheck shell=bash disable=SC2154
# What recording costs Mono's C# compiler, from prowl's start to its exit.

# compare MODE PAUSED-TARGET LOGGING-TARGET STOCK-OPTIONS SOURCE [RUNTIME-FLAG...]
compare() {
    local mode=$1 options=$4
    local compile=("${@:6}" /usr/lib/mono/4.5/mcs.exe -target:library -out:shop.dll "$logs/$5")
    local plain=(mono "${compile[@]}")
    local paused=("$prowl" record --mode "$mode" -o mono.prowl --paused -- "${plain[@]}")
    local logging=("$prowl" record --mode "$mode" -o mono.prowl -- "${plain[@]}")

    race plain paused logging
    runs=1 measure "$root/scripts/offline" mono "--profile=log:$options,output=stock.mlpd" "${compile[@]}"
    rm stock.mlpd
    row "mono: $mode, paused / plain" "$(ratio "${best[paused]}" "${best[plain]}")" "<= $2" \
        "${best[paused]} s, ${best[plain]} s"
    row "mono: $mode, logging / plain" "$(ratio "${best[logging]}" "${best[plain]}")" "<= $3" \
        "${best[logging]} s; the stock profiler's $options: $(ratio "$seconds" "${best[plain]}")"
}

compare sample 1.05 1.15 sample=1000 large.cs
compare calls 1.5 2.8 calls small.cs -O=-aot
compare alloc 1.1 2 alloc,maxframes=32 large.cs
