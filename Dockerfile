# warplab with its course and exercises, for macOS and Windows. docs/install.md shows how to use it.
FROM debian:12 AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates make
COPY . /src
RUN make -C /src package

FROM debian:12
COPY --from=build /src/build/packages/*.deb /tmp/
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/warplab*.deb \
      bash-completion bubblewrap ca-certificates cmake git make \
 && rm -rf /tmp/warplab*.deb /var/lib/apt/lists/* \
 && useradd --create-home --shell /bin/bash learner
ENV LANG=C.UTF-8
USER learner
WORKDIR /home/learner
CMD ["bash"]
