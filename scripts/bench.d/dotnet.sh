# shellcheck shell=bash disable=SC2154
# Recording .NET, and reading its traces.

if ! PROWL_TEST_DOTNET=$("$root/scripts/dotnet"); then
    row ".NET" skipped "" "it needs micromamba"
    return
fi
export PROWL_TEST_DOTNET DOTNET_ROOT=$PROWL_TEST_DOTNET/10/lib/dotnet
export PATH=$DOTNET_ROOT:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

"$root/scripts/csc" Store.dll "$root/samples/store/Store.cs"
"$root/scripts/csc" Loads.dll "$root/scripts/bench.d/Loads.cs"
python3 -B "$root/scripts/bench.d/dotnet.py" "$prowl" "$runs" "$logs" | rows .NET

# The events that dotnet-trace asks for by default.
DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=big.nettrace DOTNET_EventPipeOutputStreaming=1 \
    DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:0x4c14fccbd:4,Microsoft-DotNETCore-SampleProfiler:0:5 \
    dotnet Loads.dll trace big.nettrace 200000000
gzip -k big.nettrace
unpack=(gzip -dc big.nettrace.gz)
report=("$prowl" report big.nettrace)
race unpack report
row ".NET: 200 MB of nettrace, time against gzip -dc" "$(ratio "${best[report]}" "${best[unpack]}")" \
    "<= 1" "${best[report]} s against ${best[unpack]} s, in $megabytes MB"
rm big.nettrace*
