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
          files: ["!${base-path}/ui/**"]
          deny: [{pkg: github.com/AllenDang/cimgui-go, desc: only ui knows ImGui}]
        gl:
          files: ["!**/render/*.go", "!**/render/glcontext/*.go", "!**/interop/internal/rawgl/*.go", "!**/examples/**", "!$test"]
          deny: [{pkg: github.com/go-gl/gl/, desc: only render calls GL}]
        glfw:
          files: ["!**/render/window/*.go", "!**/examples/**", "!**/interop/bridge/*_test.go"]
          deny: [{pkg: github.com/go-gl/glfw, desc: only render/window calls GLFW}]

        # The top-level folders. Each rule lists all that the folder may import of this project.
        ui:
          files: ["${base-path}/ui/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/ui
            - example.com/kernelscope/app
            - example.com/kernelscope/interop
            - example.com/kernelscope/render
            - example.com/kernelscope/compute
            - example.com/kernelscope/assets
            - example.com/kernelscope/internal
          deny: &project [{pkg: example.com/kernelscope, desc: see the map in docs/architecture.md}]
        app:
          files: ["${base-path}/app/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app
            - example.com/kernelscope/interop
            - example.com/kernelscope/render
            - example.com/kernelscope/compute
            - example.com/kernelscope/kernels
            - example.com/kernelscope/assets
            - example.com/kernelscope/internal
          deny: *project
        interop:
          files: ["${base-path}/interop/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/interop
            - example.com/kernelscope/render$
            - example.com/kernelscope/render/glcontext
            - example.com/kernelscope/compute
            - example.com/kernelscope/internal
          deny: *project
        render:
          files: ["${base-path}/render/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/render
            - example.com/kernelscope/shaders
            - example.com/kernelscope/internal/image
            - example.com/kernelscope/internal/lang
            - example.com/kernelscope/internal/sys
            - example.com/kernelscope/internal/testkit
          deny: *project
        compute:
          files: ["${base-path}/compute/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/compute
            - example.com/kernelscope/kernels
            - example.com/kernelscope/internal
          deny: *project
        compute/cl:
          files: ["${base-path}/compute/cl/**", "!$test"]
          list-mode: lax
          deny: *project
        examples:
          files: ["${base-path}/examples/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/interop/bridge
            - example.com/kernelscope/interop/dlpack
          deny: *project
        leaves:
          files: ["${base-path}/internal/**", "${base-path}/shaders/**", "${base-path}/kernels/**", "${base-path}/assets/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/internal
          deny: *project

        # The subjects within internal. Only graph may import all of the others.
        internal/sys:
          files: ["${base-path}/internal/sys/**", "!$test"]
          list-mode: lax
          allow:
            - example.com/kernelscope/internal/sys
          deny: *project
        internal/image:
          files: ["${base-path}/internal/image/**", "!$test"]
          list-mode: lax
          allow:
            - example.com/kernelscope/internal/image
            - example.com/kernelscope/internal/sys
          deny: *project
        internal/media:
          files: ["${base-path}/internal/media/**", "!$test"]
          list-mode: lax
          allow:
            - example.com/kernelscope/internal/media
            - example.com/kernelscope/internal/image
            - example.com/kernelscope/internal/sys
          deny: *project
        internal/lang:
          files: ["${base-path}/internal/lang/**", "!$test"]
          list-mode: lax
          allow:
            - example.com/kernelscope/internal/lang
            - example.com/kernelscope/internal/image/pixel
            - example.com/kernelscope/internal/sys
          deny: *project

        # The layers within app, from the bottom up. Each rule lists the packages of app that the layer may import.
        app/workspace:
          files: ["${base-path}/app/workspace/**", "${base-path}/app/userfiles/**", "${base-path}/app/encode/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/userfiles
            - example.com/kernelscope/render$
            - example.com/kernelscope/kernels
            - example.com/kernelscope/assets
            - example.com/kernelscope/internal
          deny: *project
        app/engine:
          files: ["${base-path}/app/engine/**", "${base-path}/app/isolation/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/isolation
          deny: &app [{pkg: example.com/kernelscope/app, desc: see the map in docs/architecture.md}]
        app/headless:
          files: ["${base-path}/app/headless/**", "${base-path}/app/bench/**", "${base-path}/app/kernelinfo/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/encode
            - example.com/kernelscope/app/isolation
            - example.com/kernelscope/app/engine
            - example.com/kernelscope/app/headless
          deny: *app
        app/debugsession:
          files: ["${base-path}/app/debugsession/**", "${base-path}/app/debugadapter/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/engine
            - example.com/kernelscope/app/headless
            - example.com/kernelscope/app/debugsession
          deny: *app
        app/mainloop:
          files: ["${base-path}/app/mainloop/**"]
          list-mode: lax
          deny: *project
        app/editor:
          files: ["${base-path}/app/editor/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/userfiles
            - example.com/kernelscope/app/mainloop
          deny: *app
        app/playback:
          files: ["${base-path}/app/playback/**", "${base-path}/app/gallery/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/isolation
            - example.com/kernelscope/app/engine
            - example.com/kernelscope/app/mainloop
          deny: *app
        app/tools:
          files: ["${base-path}/app/inspector/**", "${base-path}/app/debugger/**", "${base-path}/app/export/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/userfiles
            - example.com/kernelscope/app/encode
            - example.com/kernelscope/app/isolation
            - example.com/kernelscope/app/engine
            - example.com/kernelscope/app/headless
            - example.com/kernelscope/app/mainloop
            - example.com/kernelscope/app/playback
          deny: *app
        app/profiler:
          files: ["${base-path}/app/profiler/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/engine
            - example.com/kernelscope/app/headless
            - example.com/kernelscope/app/bench
            - example.com/kernelscope/app/mainloop
            - example.com/kernelscope/app/playback
            - example.com/kernelscope/app/export
          deny: *app
        app/reload:
          files: ["${base-path}/app/reload/**", "${base-path}/app/recovery/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/userfiles
            - example.com/kernelscope/app/isolation
            - example.com/kernelscope/app/mainloop
            - example.com/kernelscope/app/editor
            - example.com/kernelscope/app/playback
          deny: *app
        app/session:
          files: ["${base-path}/app/session/**"]
          list-mode: lax
          allow:
            - example.com/kernelscope/app/workspace
            - example.com/kernelscope/app/userfiles
            - example.com/kernelscope/app/isolation
            - example.com/kernelscope/app/mainloop
            - example.com/kernelscope/app/editor
            - example.com/kernelscope/app/playback
            - example.com/kernelscope/app/reload
            - example.com/kernelscope/app/recovery
          deny: *app
formatters:
  enable: [gofmt]
