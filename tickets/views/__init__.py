"""The Tickets tab, and the pages about a project's tracker."""
