FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/banto \
    && /opt/banto/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
# Sessions that carry a plan out run in here, so add your projects' own tools.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git git-lfs openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home banto \
    && install -d -o banto -g banto -m 700 /data
COPY --from=build /opt/banto /opt/banto
ENV PATH=/opt/banto/bin:$PATH BANTO_DATA_DIR=/data
USER banto
# Claude Code keeps its conversations in the home folder.
VOLUME ["/data", "/home/banto"]
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["tini", "--", "banto"]
CMD ["serve", "--host", "0.0.0.0"]
