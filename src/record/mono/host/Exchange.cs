using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net;
using System.Runtime.InteropServices;
using System.Web;
using System.Web.Hosting;
using Microsoft.Win32.SafeHandles;

namespace Prowl.Host
{
    // One request and its response, in the shape that System.Web wants.
    sealed class Exchange : SimpleWorkerRequest
    {
        static readonly string[] DefaultPages = {
            "Default.aspx", "default.aspx", "Index.aspx", "index.aspx", "index.html", "index.htm",
        };
        static readonly string[] PrivateFolders = {
            "bin", "App_Browsers", "App_Code", "App_Data", "App_GlobalResources",
            "App_LocalResources", "App_WebReferences",
        };
        static bool hasRecorder = true;

        readonly HttpListenerRequest request;
        readonly HttpListenerResponse response;
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly string path, filePath;

        [DllImport("mono-profiler-prowl")]
        static extern void prowl_request(string methodAndUrl, long nanoseconds, int status);

        public Exchange(HttpListenerContext context) : base("", "", null)
        {
            request = context.Request;
            response = context.Response;
            path = WithDefaultPage(Uri.UnescapeDataString(request.Url.AbsolutePath));
            filePath = FilePart(path);
        }

        static string Physical(string path) =>
            Path.Combine(HttpRuntime.AppDomainAppPath, path.TrimStart('/'));

        static string WithDefaultPage(string path) =>
            path.EndsWith("/", StringComparison.Ordinal)
                ? path + DefaultPages.FirstOrDefault(page => File.Exists(Physical(path + page)))
                : path;

        // In /Service.asmx/Add the file ends before /Add.
        static string FilePart(string path)
        {
            for (int end = path.IndexOf('/', 1); end > 0; end = path.IndexOf('/', end + 1))
                if (File.Exists(Physical(path.Substring(0, end))))
                    return path.Substring(0, end);
            return path;
        }

        static bool IsPrivate(string part) =>
            part == ".." || part.Contains('\\') ||
            PrivateFolders.Contains(part, StringComparer.OrdinalIgnoreCase);

        // What IIS settles before ASP.NET sees the request.
        public bool AnswerWithoutApplication()
        {
            if (path.Split('/').Any(IsPrivate))
                response.StatusCode = (int)HttpStatusCode.NotFound;
            else if (!path.EndsWith("/", StringComparison.Ordinal) && Directory.Exists(Physical(path)))
                response.Redirect(request.Url.AbsolutePath + "/" + request.Url.Query);
            else
                return false;
            EndOfRequest();
            return true;
        }

        public override string GetHttpVerbName() => request.HttpMethod;
        public override string GetHttpVersion() => "HTTP/" + request.ProtocolVersion;
        public override string GetRawUrl() => request.RawUrl;
        public override string GetUriPath() => path;
        public override string GetFilePath() => filePath;
        public override string GetFilePathTranslated() => Physical(filePath);
        public override string GetPathInfo() => path.Substring(filePath.Length);
        public override string GetQueryString() => request.Url.Query.TrimStart('?');
        public override string GetLocalAddress() => request.LocalEndPoint.Address.ToString();
        public override int GetLocalPort() => request.LocalEndPoint.Port;
        public override string GetRemoteAddress() => request.RemoteEndPoint.Address.ToString();
        public override int GetRemotePort() => request.RemoteEndPoint.Port;
        public override string GetServerName() => request.Url.Host;

        // The listener frames the body. Except behind CGI, System.Web would cut it into chunks too.
        public override string GetServerVariable(string name) =>
            name == "GATEWAY_INTERFACE" ? "CGI/1.1" : base.GetServerVariable(name);

        public override string GetKnownRequestHeader(int index) =>
            request.Headers[GetKnownRequestHeaderName(index)];

        public override string GetUnknownRequestHeader(string name) => request.Headers[name];

        public override string[][] GetUnknownRequestHeaders() =>
            request.Headers.AllKeys.Where(name => GetKnownRequestHeaderIndex(name) < 0)
                .Select(name => new[] { name, request.Headers[name] })
                .ToArray();

        public override int ReadEntityBody(byte[] buffer, int size) =>
            request.InputStream.Read(buffer, 0, size);

        public override void SendStatus(int code, string description)
        {
            response.StatusCode = code;
            response.StatusDescription = description;
        }

        public override void SendKnownResponseHeader(int index, string value) =>
            SendUnknownResponseHeader(GetKnownResponseHeaderName(index), value);

        public override void SendUnknownResponseHeader(string name, string value)
        {
            if (name.Equals("Content-Length", StringComparison.OrdinalIgnoreCase))
                response.ContentLength64 = long.Parse(value);
            else
                response.Headers.Add(name, value);
        }

        public override void SendResponseFromMemory(byte[] data, int length) =>
            response.OutputStream.Write(data, 0, length);

        public override void SendResponseFromFile(string name, long offset, long length)
        {
            using (var file = File.OpenRead(name))
                Send(file, offset, length);
        }

        public override void SendResponseFromFile(IntPtr handle, long offset, long length)
        {
            using (var file = new FileStream(new SafeFileHandle(handle, false), FileAccess.Read))
                Send(file, offset, length);
        }

        void Send(FileStream file, long offset, long length)
        {
            var block = new byte[1 << 16];
            int count;

            file.Position = offset;
            while ((count = file.Read(block, 0, (int)Math.Min(length, block.Length))) > 0) {
                SendResponseFromMemory(block, count);
                length -= count;
            }
        }

        public override void FlushResponse(bool isFinal) => response.OutputStream.Flush();

        public override void EndOfRequest()
        {
            try {
                if (hasRecorder)
                    prowl_request(request.HttpMethod + " " + request.RawUrl,
                                  clock.Elapsed.Ticks * 100, response.StatusCode);
            } catch (TypeLoadException) {
                hasRecorder = false; // the site is not profiled
            }
            response.Close();
        }
    }
}
