"""Where tickets are published. Each tracker is one module that implements `base.Tracker`."""
