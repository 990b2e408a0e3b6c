<%@ Page Language="C#" %>
<script runat="server">
    void Page_Load(object sender, EventArgs e) {
        var cart = new Cart(int.Parse(Request["cart"] ?? "1"));
        Total.Text = cart.Total().ToString("0.00");
        Shipping.Text = cart.Shipping().ToString("0.00");
    }
</script>
<p>Total: <asp:Label id="Total" runat="server" /></p>
<p>Shipping: <asp:Label id="Shipping" runat="server" /></p>
