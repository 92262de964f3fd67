"""Daphne, the Celery worker and beat in one process."""
