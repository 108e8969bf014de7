module github.com/sparkrepro/repro/ci/lint

go 1.26.0
