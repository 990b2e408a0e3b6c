<%@ Page Language="C#" %>
<script runat="server">
void Page_Load(object sender, EventArgs e)
{
    Response.Write("total " + Prices.Total(int.Parse(Request["items"] ?? "1")));
}
</script>
