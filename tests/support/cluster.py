"""Real nodes, each with its own data folder and HOME, on one PostgreSQL and one Redis."""

import psycopg

from tests.support import services
from tests.support.api import RemoteApi
from tests.support.server import Server

SECRET_KEY = "the-key-that-every-node-shares-and-that-no-log-may-ever-show"


class Cluster:
    """`server` is its first node, and the one whose address people use."""

    def __init__(self, server, redis, database_url, token=None):
        self.redis, self.database_url, self.token = redis, database_url, token
        self.server, self.others = server, []
        server.port = services.free_port()
        server.env |= {
            "BANTO_DATABASE_URL": database_url,
            "BANTO_REDIS_URL": redis.url,
            "BANTO_SECRET_KEY": SECRET_KEY,
            "BANTO_URL": server.url,
            "BANTO_NODE": "first",
        }

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for node in [*self.others, self.server]:
            node.stop()
        for node in [*self.others, self.server]:
            if node.process:
                assert "Traceback" not in node.log, node.log
                for secret in (SECRET_KEY, services.Postgres.PASSWORD, services.Redis.PASSWORD):
                    assert secret not in node.log

    @property
    def api(self):
        return RemoteApi(self.server, self.token)

    def add(self, name, **variables):
        node = Server(self.server.folder.with_name(name))
        own = {name: node.env[name] for name in ("HOME", "CLAUDE_CONFIG_DIR", "BANTO_DATA_DIR")}
        node.env = self.server.env | own | {"BANTO_NODE": name} | variables
        node.port = services.free_port()
        self.others.append(node)
        return node

    def split(self):
        """Leave the pages to the first node, with no model key, and the agents to a new one."""
        agents = self.add("agents")
        self.server.env["BANTO_MAX_AGENTS"] = "0"
        del self.server.env["ANTHROPIC_API_KEY"]
        return agents

    def start(self):
        for node in [node.launch() for node in (self.server, *self.others)]:
            node.wait_until_ready()
        return self.api

    def query(self, sql):
        with psycopg.connect(self.database_url) as connection:
            return connection.execute(sql).fetchall()
