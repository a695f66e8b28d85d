# The short way in. Each target first installs the packages that it lacks.

JOBS ?= $(shell nproc)
PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 300

fuzzers := ptx fat_binary expression
sanitized := exec gpu report runtime toolchain

.PHONY: all demo test test-python separate bench lint clean configure install package fuzz sanitize aarch64 fresh
.NOTPARALLEL:

all: configure
	cmake --build build --parallel $(JOBS) --target product

demo: all
	build/bin/warplab run examples/mandelbrot.cu

test:
	@scripts/install-packages build test
	@$(MAKE) --no-print-directory configure site-packages
	cmake --build build --parallel $(JOBS)
	ctest --preset default --parallel $(JOBS)
	python3 -m unittest discover -s cuda/tools
	$(MAKE) -C cuda --jobs $(JOBS) --output-sync verify
	@$(MAKE) --no-print-directory site-test engine-test vscode-test

# It downloads 4 GB the first time; .github/workflows/weekly.yml runs it.
test-python: all
	environment=$$(scripts/python-environment) && cd tests/python && \
	  PATH="$(CURDIR)/build/bin:$$environment/bin:$$PATH" WARPLAB_CACHE_DIR='$(CURDIR)/build/test-cache' \
	  TORCH_EXTENSIONS_DIR='$(CURDIR)/build/test-cache/extensions' python -B -m unittest --verbose test_frameworks

separate: configure
	cmake --preset separate
	cmake --build build/separate --parallel $(JOBS) --target product

bench: all
	@scripts/install-packages bench
	for group in "" light unseen unseen2 unseen3; do \
	  build/bin/warplab run --no-reuse bench/versus_opencl.cu -O3 -std=c++17 -lOpenCL -- pocl bench/kernels.cl $$group && \
	  python3 bench/commands.py $$group || exit; \
	done
	OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 \
	  build/bin/warplab check --no-reuse bench/versus_opencl.cu -O3 -std=c++17 -lOpenCL -- oclgrind bench/kernels.cl
	for command in run check profile; do \
	  python3 bench/repeats.py $$command matmul_tiled reduction stencil saxpy || exit; \
	done
	build/bin/warplab run --no-reuse --jobs 1 bench/products.cu -O3 -std=c++17
	build/bin/warplab run bench/sgemm.cu -O2 -lopenblas
	build/bin/warplab run --no-reuse bench/overheads.cu
	build/bin/warplab check --no-reuse bench/overheads.cu
	hyperfine --shell=none --warmup 3 'build/bin/warplab run bench/hello.cu'
	bench/edit_to_result
	python3 bench/debugger.py

install: site-as-ready
	cmake --install build --prefix '$(PREFIX)'

package: site-as-ready
	@scripts/install-packages package
	cpack --config build/CPackConfig.cmake

# These four are too dear for every change; .github/workflows/weekly.yml runs them.
fuzz: build-sanitize/build.ninja
	cmake --build build-sanitize --parallel $(JOBS) --target $(fuzzers:%=%_fuzzer)
	for name in $(fuzzers); do mkdir -p build/corpus/$$name && \
	  build-sanitize/tests/fuzz/$${name}_fuzzer build/corpus/$$name tests/fuzz/corpus/$$name \
	    -dict=tests/fuzz/words.dict -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
	    -artifact_prefix=build/corpus/ || exit; \
	done

sanitize: build-sanitize/build.ninja
	cmake --build build-sanitize --parallel $(JOBS) --target $(sanitized:%=%_tests)
	for name in $(sanitized); do build-sanitize/tests/$$name/$${name}_tests --gtest_brief || exit; done

build-sanitize/build.ninja:
	@scripts/install-packages build test sanitize
	cmake --preset sanitize

aarch64: all
	scripts/test-aarch64

fresh:
	scripts/test-fresh-root

lint: configure site-lint engine-lint vscode-lint
	@scripts/install-packages lint
	scripts/lint

clean:
	rm -rf build build-*

configure:
	@scripts/install-packages build
	@test -f build/build.ninja || cmake --preset default

include site/site.mk browser/browser.mk vscode/vscode.mk
