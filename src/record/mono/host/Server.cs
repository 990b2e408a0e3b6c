// Serves one ASP.NET application on the loopback address: prowl-host.exe --port N --root FOLDER
using System;
using System.Net;
using System.Threading;
using System.Web;
using System.Web.Hosting;

namespace Prowl.Host
{
    // Lives in the application's domain, which finds this assembly through MONO_PATH.
    public sealed class Server : MarshalByRefObject
    {
        static int Main(string[] args)
        {
            int port;

            if (args.Length != 4 || args[0] != "--port" || !int.TryParse(args[1], out port) ||
                args[2] != "--root") {
                Console.Error.WriteLine("Usage: prowl-host.exe --port N --root FOLDER");
                return 2;
            }

            // The compilers that build the pages are no part of the site's profile.
            Environment.SetEnvironmentVariable("MONO_ENV_OPTIONS", null);

            for (;;) {
                try {
                    var server = ApplicationHost.CreateApplicationHost(typeof(Server), "/", args[3]);
                    ((Server)server).Serve(port);
                } catch (AppDomainUnloadedException) {
                    // ASP.NET unloads an application whose web.config or assemblies change.
                } catch (Exception problem) {
                    Console.Error.WriteLine("Cannot serve {0}: {1}", args[3], problem.Message);
                    return 1;
                }
            }
        }

        public void Serve(int port)
        {
            using (var listener = new HttpListener { IgnoreWriteExceptions = true }) {
                listener.Prefixes.Add($"http://{IPAddress.Loopback}:{port}/");
                if (LocalhostIsLoopback())
                    listener.Prefixes.Add($"http://localhost:{port}/");
                listener.Start();
                for (;;)
                    ThreadPool.QueueUserWorkItem(Handle, listener.GetContext());
            }
        }

        // A listener answers only to the names that it was given, and binds a name's first address.
        static bool LocalhostIsLoopback()
        {
            try {
                return Dns.GetHostAddresses("localhost")[0].Equals(IPAddress.Loopback);
            } catch (System.Net.Sockets.SocketException) {
                return false;
            }
        }

        static void Handle(object state)
        {
            var context = (HttpListenerContext)state;

            try {
                var exchange = new Exchange(context);

                if (!exchange.AnswerWithoutApplication())
                    HttpRuntime.ProcessRequest(exchange);
            } catch (Exception problem) {
                Console.Error.WriteLine("{0}: {1}", context.Request.RawUrl, problem.Message);
                context.Response.Abort();
            }
        }
    }
}
