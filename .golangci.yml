version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    gocritic:
      disabled-checks: [dupSubExpr, underef] # they misread cgo's output
    # The arrows of docs/architecture.md.
    depguard:
      rules:
        imgui:
          files: ["!**/ui/*.go"]
          deny: [{pkg: github.com/AllenDang/cimgui-go, desc: only ui knows ImGui}]
        gl:
          files: ["!**/render/*.go", "!**/interop/internal/rawgl/*.go", "!**/examples/**", "!$test"]
          deny: [{pkg: github.com/go-gl/gl/, desc: only render calls GL}]
        glfw:
          files: ["!**/render/window/*.go", "!**/examples/**", "!**/interop/bridge/*_test.go"]
          deny: [{pkg: github.com/go-gl/glfw, desc: only render/window calls GLFW}]
        ui:
          files: ["${base-path}/ui/**"]
          list-mode: lax
          allow: [example.com/kernelscope/app, example.com/kernelscope/interop, example.com/kernelscope/render,
                  example.com/kernelscope/compute, example.com/kernelscope/assets, example.com/kernelscope/internal]
          deny: &project [{pkg: example.com/kernelscope, desc: see the layout in docs/architecture.md}]
        app:
          files: ["${base-path}/app/**"]
          deny: [{pkg: example.com/kernelscope/ui, desc: app knows nothing of the interface}]
        interop:
          files: ["${base-path}/interop/**"]
          list-mode: lax
          allow: [example.com/kernelscope/interop, example.com/kernelscope/render$, example.com/kernelscope/compute, example.com/kernelscope/internal]
          deny: *project
        render:
          files: ["${base-path}/render/**"]
          list-mode: lax
          allow: [example.com/kernelscope/render, example.com/kernelscope/shaders, example.com/kernelscope/internal]
          deny: *project
        compute:
          files: ["${base-path}/compute/**"]
          list-mode: lax
          allow: [example.com/kernelscope/compute, example.com/kernelscope/kernels, example.com/kernelscope/internal]
          deny: *project
        examples:
          files: ["${base-path}/examples/**"]
          list-mode: lax
          allow: [example.com/kernelscope/interop/bridge, example.com/kernelscope/interop/dlpack]
          deny: *project
        leaves:
          files: ["${base-path}/internal/**", "${base-path}/shaders/**", "${base-path}/kernels/**", "${base-path}/assets/**"]
          list-mode: lax
          allow: [example.com/kernelscope/internal]
          deny: *project
formatters:
  enable: [gofmt]
