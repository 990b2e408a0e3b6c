/* The sources of events in a .NET process. */
#ifndef PROWL_DOTNET_TRACE_PROVIDERS_H
#define PROWL_DOTNET_TRACE_PROVIDERS_H

#define PROVIDER_RUNTIME "Microsoft-Windows-DotNETRuntime"
#define PROVIDER_RUNDOWN "Microsoft-Windows-DotNETRuntimeRundown"
#define PROVIDER_SAMPLER "Microsoft-DotNETCore-SampleProfiler"
#define PROVIDER_PIPE "Microsoft-DotNETCore-EventPipe"
#define PROVIDER_HOSTING "Microsoft.AspNetCore.Hosting"
#define PROVIDER_DIAGNOSTICS "Microsoft-Diagnostics-DiagnosticSource"
#define PROVIDER_TASKS "System.Threading.Tasks.TplEventSource"

/* What prowl asks the source of diagnostics to send when a request ends. */
#define REQUEST_END_EVENT "Microsoft.AspNetCore.Hosting.EndRequest"

#endif
