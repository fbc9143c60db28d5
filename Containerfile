# Craftwright for many groups. docs/hosting.md says how to build and run it.
ARG BASE=docker.io/library/python:3.12-slim
FROM $BASE

COPY pyproject.toml README.md /source/
COPY src /source/src
RUN python -m venv /opt/craftwright \
    && /opt/craftwright/bin/pip install --no-cache-dir "/source[discord]" \
    && useradd --uid 10001 --create-home craftwright \
    && install --directory --owner craftwright --mode 700 /data

USER 10001
ENV PATH=/opt/craftwright/bin:$PATH
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]

# Give --public-url, and any other options, after the image's name.
ENTRYPOINT ["craftwright", "serve", "--log", "--data", "/data", "--listen", "0.0.0.0", "--port", "8000"]
