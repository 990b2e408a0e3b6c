# How a report grows from a hundred thousand functions or stacks to a million.
# EARLIER names another build of prowl to compare with.
# shellcheck shell=bash disable=SC2154,SC2034

for shape in wide functions callgrind stacks shuffled; do
    python3 -B "$root/scripts/bench.d/scale.py" $shape 100000 >small
    python3 -B "$root/scripts/bench.d/scale.py" $shape 1000000 >large
    small=("$prowl" report small)
    large=("$prowl" report large)
    earlier=("${EARLIER:-}" report large)
    race small ${EARLIER:+earlier} large
    row "scale: $shape, a million to a hundred thousand" \
        "$(ratio "${best[large]}" "${best[small]}" 1)" "<= 11" \
        "${best[large]} s in $megabytes MB, ${best[small]} s"
    [[ ${EARLIER:-} ]] || continue
    ours=$megabytes
    runs=1 measure "${earlier[@]}"
    row "scale: $shape, time to the earlier build's" "$(ratio "${best[large]}" "${best[earlier]}")" "" \
        "${best[earlier]} s"
    row "scale: $shape, memory to the earlier build's" "$(ratio "$ours" "$megabytes")" "" "$megabytes MB"
done
