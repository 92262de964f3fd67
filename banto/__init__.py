"""What joins the apps: settings, routes, the server and the `banto` command."""
