<%@ WebHandler Language="C#" Class="Echo" %>
using System.Web;

public class Echo : IHttpHandler
{
    public bool IsReusable { get { return true; } }

    public void ProcessRequest(HttpContext context)
    {
        var request = context.Request;

        context.Response.SetCookie(new HttpCookie("first", "1"));
        context.Response.SetCookie(new HttpCookie("second", "2"));
        context.Response.Write(request.HttpMethod + " " + request.PathInfo);
        context.Response.Flush();
        context.Response.Write(" " + request.Form["word"] + " " + request.Headers["X-Mark"]);
    }
}
