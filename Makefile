# A thin front for CMake. Each target installs the Debian packages that it lacks, and says so.
BUILD ?= build
PREFIX ?= /usr/local
PYTHON ?= /usr/bin/python3
CMAKE_FLAGS ?=
PARTS ?=
AGAINST ?=

.PHONY: all demo test install package portable bench clean

all:
	@scripts/install-packages build
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCMAKE_INSTALL_LIBDIR=lib $(CMAKE_FLAGS) >/dev/null
	@cmake --build $(BUILD)

demo: all
	@scripts/demo $(BUILD)

test: all
	@scripts/install-packages test
	ctest --test-dir $(BUILD) --output-on-failure
	TDFTRACE_BUILD=$(BUILD) $(PYTHON) -B -m pytest -q -n 3

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: all
	@scripts/install-packages package
	cd $(BUILD) && cpack

portable: all
	@scripts/make-portable $(BUILD)

ifneq ($(AGAINST),)
bench:
	@scripts/install-packages build bench
	$(PYTHON) -B bench/run.py --against "$(AGAINST)" $(PARTS)
else
# Quill comes from conda-forge, where micromamba is there to fetch it.
bench:
	@scripts/install-packages bench peers
	-@test -d build-peers || micromamba create -q -y -p $(CURDIR)/build-peers -c conda-forge quill
	@$(MAKE) -s BUILD=build-bench CMAKE_FLAGS="-DTDFTRACE_TESTS=OFF -DTDFTRACE_BENCH=ON -DCMAKE_INCLUDE_PATH=$(CURDIR)/build-peers/include"
	$(PYTHON) -B bench/run.py $(PARTS)
endif

clean:
	rm -rf build build-*
