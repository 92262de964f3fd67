"""Where tickets are published. Any subclass of `base.Tracker` in this package is offered."""
