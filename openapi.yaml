openapi: 3.1.0
info:
  title: kgcache
  description: Class trees mined from knowledge graphs, abstractions of text states, and policies on them.
  version: 0.3.0
paths:
  /abstract:
    post:
      tags:
      - abstract
      summary: Abstract a text
      operationId: abstract
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TextQuestion'
        required: true
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TextAnswer'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /abstract/batch:
    post:
      tags:
      - abstract
      summary: Abstract a whole step
      operationId: abstract_batch
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchQuestion'
        required: true
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchAnswer'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /abstract/entities:
    post:
      tags:
      - abstract
      summary: Abstract a set, sequence or graph
      operationId: abstract_entities
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EntitiesQuestion'
        required: true
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EntitiesAnswer'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies/{policy}/act:
    post:
      tags:
      - policies
      summary: Choose a command
      operationId: act
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
        example: tidy
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Step'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Decision'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies/{policy}/act/batch:
    post:
      tags:
      - policies
      summary: Choose commands in several episodes
      operationId: act_batch
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
        example: tidy
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Steps'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Decisions'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies:
    get:
      tags:
      - policies
      summary: List the stored policies
      operationId: list_policies
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies/{policy}:
    get:
      tags:
      - policies
      summary: Describe a policy
      operationId: get_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
        example: tidy
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicySummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - policies
      summary: Store a bundle under this name
      description: 'The bundle is checked first. With `replace=false`, a name that another policy has is refused.


        A policy that loses its name stays under its id, and its episodes go on.'
      operationId: put_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          title: Policy
      - name: replace
        in: query
        required: false
        schema:
          type: boolean
          default: true
          title: Replace
      - name: Idempotency-Key
        in: header
        description: Any unique text. A repeat of the request with the same key changes nothing more.
        schema:
          type: string
      responses:
        '201':
          description: Stored
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicySummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
      x-max-body-bytes: 268435456
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {}
    delete:
      tags:
      - policies
      summary: Delete a policy
      operationId: delete_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
      - name: Idempotency-Key
        in: header
        description: Any unique text. A repeat of the request with the same key changes nothing more.
        schema:
          type: string
      responses:
        '204':
          description: Successful Response
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /policies/{policy}/export:
    get:
      tags:
      - policies
      summary: Download a policy's bundle
      operationId: export_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
        example: tidy
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/predict:
    post:
      tags:
      - trees
      summary: Predict labels from a few examples
      description: Nothing is stored. If `encoder` is asked for and has not been imported, the answer is 424.
      operationId: predict_labels
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Question'
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Predictions'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-max-body-bytes: 16777216
  /trees:
    post:
      tags:
      - trees
      summary: Build a tree
      description: 'Waits up to 30 s for the build, or not at all with the header `Prefer: respond-async`.'
      operationId: build_tree
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TreeRequest'
      responses:
        '201':
          description: Built
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BuiltTree'
        '202':
          description: 'Still building: follow `Location`'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
      parameters:
      - name: Idempotency-Key
        in: header
        description: Any unique text. A repeat of the request with the same key changes nothing more.
        schema:
          type: string
      x-max-body-bytes: 16777216
    get:
      tags:
      - trees
      summary: List the stored trees
      operationId: list_trees
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreePage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}:
    get:
      tags:
      - trees
      summary: Describe a tree
      operationId: get_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeSummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - trees
      summary: Import an exported tree under this name
      operationId: import_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          title: Tree
      - name: replace
        in: query
        required: false
        schema:
          type: boolean
          default: false
          title: Replace
      - name: Idempotency-Key
        in: header
        description: Any unique text. A repeat of the request with the same key changes nothing more.
        schema:
          type: string
      responses:
        '201':
          description: Stored
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeSummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
      x-max-body-bytes: 16777216
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Document'
    delete:
      tags:
      - trees
      summary: Delete a tree
      description: By id, the tree is deleted with all its names. By name, the tree is kept if it has another name.
      operationId: delete_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: Idempotency-Key
        in: header
        description: Any unique text. A repeat of the request with the same key changes nothing more.
        schema:
          type: string
      responses:
        '204':
          description: Successful Response
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /sources:
    get:
      tags:
      - trees
      summary: List the sources
      description: Those that are built in, then the ontologies that `kgcache sources import` has added.
      operationId: list_sources
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SourceList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/export:
    get:
      tags:
      - trees
      summary: Export a tree
      description: '`json` imports again with the same id. `csv` has rows of child and parent, and `table` a row
        for each object.'
      operationId: export_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - csv
          - table
          - graphml
          - dot
          - skos
          type: string
          default: json
          title: Format
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
            text/csv: {}
            application/graphml+xml: {}
            text/vnd.graphviz: {}
            text/turtle: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/diff/{other}:
    get:
      tags:
      - trees
      summary: Compare two trees
      operationId: diff_trees
      parameters:
      - name: other
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Other
        description: A tree's name or id.
        example: default
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Diff'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/analysis:
    post:
      tags:
      - trees
      summary: Measure what each layer is worth
      operationId: analyze_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Samples'
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /parse/{kind}:
    post:
      tags:
      - trees
      summary: Read a file
      description: 'The body is the file itself: a list, a table, a workbook, a hierarchy or an ontology.


        The reply has only the field `kind`. The preview says what was left out.'
      operationId: parse_file
      parameters:
      - name: kind
        in: path
        required: true
        schema:
          enum:
          - objects
          - texts
          - edges
          - samples
          type: string
          title: Kind
      - name: names_at
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: The byte at which a second file starts, with a name for each id.
          title: Names At
        description: The byte at which a second file starts, with a name for each id.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: form
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Form
      - name: key
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Key
      - name: header
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Header
      - name: total
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Total
      - name: sections
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sections
      - name: column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Column
      - name: parent_column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Parent Column
      - name: label_column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Label Column
      - name: direction
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Direction
      - name: paths
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Paths
      - name: synonyms
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Synonyms
      - name: members
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Members
      - name: parents
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Parents
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Parsed'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-max-body-bytes: 16777216
      requestBody:
        required: true
        content:
          text/plain:
            schema: {}
  /parse/{kind}/preview:
    post:
      tags:
      - trees
      summary: Show how a file is read
      description: 'Reads the file as `/parse/{kind}` does, and adds the choices that were made and what was left
        out.


        To choose otherwise, send a choice''s `option` as a parameter of the query.'
      operationId: preview_file
      parameters:
      - name: kind
        in: path
        required: true
        schema:
          enum:
          - objects
          - texts
          - edges
          - samples
          type: string
          title: Kind
      - name: names_at
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: The byte at which a second file starts, with a name for each id.
          title: Names At
        description: The byte at which a second file starts, with a name for each id.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: form
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Form
      - name: key
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Key
      - name: header
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Header
      - name: total
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Total
      - name: sections
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sections
      - name: column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Column
      - name: parent_column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Parent Column
      - name: label_column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Label Column
      - name: direction
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Direction
      - name: paths
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Paths
      - name: synonyms
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Synonyms
      - name: members
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Members
      - name: parents
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Parents
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-max-body-bytes: 16777216
      requestBody:
        required: true
        content:
          text/plain:
            schema: {}
  /trees/{tree}/layers:
    get:
      tags:
      - browse
      summary: Measure the layers
      description: Classes and entropy at each layer and at each depth before collapse, and how names were linked.
      operationId: get_layers
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Layers'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/layers/{layer}:
    get:
      tags:
      - browse
      summary: List a layer's classes
      description: The classes that hold a listed object, largest first.
      operationId: list_classes
      parameters:
      - name: layer
        in: path
        required: true
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: 1 for φ₁.
          examples:
          - 1
          title: Layer
        description: 1 for φ₁.
        example: 1
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: parent
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: Only those under this class of the next layer.
          title: Parent
        description: Only those under this class of the next layer.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_LayerClass_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/layers/{layer}/{index}:
    get:
      tags:
      - browse
      summary: Describe a class
      description: Its glosses and its path to the root. The root is class 0 of every layer.
      operationId: get_class
      parameters:
      - name: layer
        in: path
        required: true
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: 1 for φ₁.
          examples:
          - 1
          title: Layer
        description: 1 for φ₁.
        example: 1
      - name: index
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
          description: The class's place in the layer's vocabulary.
          examples:
          - 0
          title: Index
        description: The class's place in the layer's vocabulary.
        example: 0
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassDetail'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/layers/{layer}/{index}/branch:
    get:
      tags:
      - browse
      summary: Get a class with all below it
      description: A nested outline for drawing, with at most `resolution` classes a layer.
      operationId: get_branch
      parameters:
      - name: layer
        in: path
        required: true
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: 1 for φ₁.
          examples:
          - 1
          title: Layer
        description: 1 for φ₁.
        example: 1
      - name: index
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
          description: The class's place in the layer's vocabulary.
          examples:
          - 0
          title: Index
        description: The class's place in the layer's vocabulary.
        example: 0
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: resolution
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: Leave out classes with under 1/this of its objects.
          default: 100
          title: Resolution
        description: Leave out classes with under 1/this of its objects.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Branch'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/vocabulary:
    get:
      tags:
      - browse
      summary: Get the vocabulary
      description: Each layer's class ids and labels, for embedding tables. Their order is fixed for a tree id.
      operationId: get_vocabulary
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/objects:
    get:
      tags:
      - browse
      summary: List the objects
      description: The listed objects, by name.
      operationId: list_objects
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: layer
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
          - type: 'null'
          description: Only those under a class of this layer.
          title: Layer
        description: Only those under a class of this layer.
      - name: index
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          description: That class's place in the layer.
          default: 0
          title: Index
        description: That class's place in the layer.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ListedObject_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/object:
    get:
      tags:
      - browse
      summary: Describe an object
      description: 'Its classes, why it took its sense, and the senses that it could take. It need not be listed.


        The reply''s `name` is the one to correct it by. For the egg of "a dove egg", that is "dove egg".'
      operationId: get_object
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: name
        in: query
        required: true
        schema:
          type: string
          maxLength: 200
          examples:
          - plate
          title: Name
        example: plate
      - name: concept
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 1200
          - type: 'null'
          description: If `name` is the text of an unlisted mention, its sense.
          title: Concept
        description: If `name` is the text of an unlisted mention, its sense.
      - name: before
        in: query
        required: false
        schema:
          type: string
          maxLength: 200
          description: The text before that mention.
          default: ''
          title: Before
        description: The text before that mention.
      - name: after
        in: query
        required: false
        schema:
          type: string
          maxLength: 200
          description: The text after it.
          default: ''
          title: After
        description: The text after it.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObjectDetail'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/review:
    get:
      tags:
      - browse
      summary: List the doubtful names
      description: Unknown names, then guessed ones, then contested ones, the closest calls first.
      operationId: review_objects
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - unknown
            - guessed
            - contested
            - kept
            type: string
          - type: 'null'
          description: Only this kind of doubt, or the kept names.
          title: Status
        description: Only this kind of doubt, or the kept names.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ObjectDetail_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/nodes:
    get:
      tags:
      - browse
      summary: List the mined concepts
      description: The nodes of the graph as it was before collapse, by id.
      operationId: list_nodes
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: parent
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 1200
          - type: 'null'
          description: Only those right below this id.
          title: Parent
        description: Only those right below this id.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Concept_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/node:
    get:
      tags:
      - browse
      summary: Describe a concept
      description: Its gloss, all its parents, and its path to the root before collapse.
      operationId: get_node
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: id
        in: query
        required: true
        schema:
          type: string
          maxLength: 1200
          examples:
          - wn:apple.n.01
          title: Id
        example: wn:apple.n.01
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NodeDetail'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/search:
    get:
      tags:
      - browse
      summary: Search for objects and classes
      description: 'The best match comes first. Case, accents, hyphens and plurals are ignored.


        If nothing matches, near spellings are listed.'
      operationId: search_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      - name: q
        in: query
        required: true
        schema:
          type: string
          maxLength: 1200
          description: A name, part of one or an id.
          examples:
          - sock
          title: Q
        description: A name, part of one or an id.
        example: sock
      - name: kind
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - object
            - class
            type: string
          - type: 'null'
          description: Only objects, or only classes.
          title: Kind
        description: Only objects, or only classes.
      - name: unlisted
        in: query
        required: false
        schema:
          type: boolean
          description: Put `q` first if it is a thing that the tree does not list.
          default: false
          title: Unlisted
        description: Put `q` first if it is a thing that the tree does not list.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Hit_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/preview:
    post:
      tags:
      - browse
      summary: Preview corrections
      description: Which objects would change class. No tree is stored, but it may ask the sources, so it counts
        as a write.
      operationId: preview_corrections
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Corrections'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Effects'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /jobs:
    get:
      tags:
      - jobs
      summary: List builds, newest first
      operationId: list_jobs
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /jobs/{id}:
    get:
      tags:
      - jobs
      summary: A build's progress, result or error
      operationId: get_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - jobs
      summary: Cancel a build
      description: A build that has ended stays as it ended.
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /healthz:
    get:
      tags:
      - health
      summary: Readiness
      description: Answers once the default tree is loaded, and for as long as the store can be read.
      operationId: health
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      tags:
      - health
      summary: Prometheus metrics
      operationId: metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Ancestor:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        layers:
          items:
            type: integer
          type: array
          title: Layers
          description: The layers in which it names a class. Empty if it was folded.
      type: object
      required:
      - id
      - label
      - gloss
      - layers
      title: Ancestor
    BatchQuestion:
      properties:
        tree:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          title: Tree
          description: 'A tree''s name or id. Default: "default".'
          examples:
          - default
        modifiers:
          type: boolean
          title: Modifiers
          description: 'Also abstract listed names that modify another noun, as in "goblin corpse". Default: false.'
        only_listed:
          type: boolean
          title: Only Listed
          description: 'Leave alone the objects that the tree does not list. Default: false.'
        annotate:
          items:
            type: integer
          type: array
          maxItems: 20
          title: Annotate
          description: 'Layers, from 1, whose classes follow each name in `annotated`: "apple (fruit, food)".'
        articles:
          type: boolean
          title: Articles
          description: 'Make "a" and "an" in `phi` suit the class that follows. Default: false.'
        texts:
          items:
            type: string
            maxLength: 100000
          type: array
          maxItems: 1024
          title: Texts
          examples:
          - - You see an apple.
            - take apple
        originals:
          type: boolean
          title: Originals
          description: 'Add the way back from each abstract text to the real ones. Default: false.'
      additionalProperties: false
      type: object
      required:
      - texts
      title: BatchQuestion
      examples:
      - tree: default
        texts:
        - You see an apple.
        - take apple
    Branch:
      properties:
        layer:
          type: integer
          title: Layer
          description: 1 for φ₁.
        index:
          type: integer
          title: Index
          description: Its place in the layer's vocabulary.
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: One id, or several for a ConceptNet set.
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
          description: How many listed objects lie under it.
        children:
          items:
            $ref: '#/components/schemas/Branch'
          type: array
          title: Children
          description: Its classes one layer down, except those too small to draw.
        smaller:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Smaller
          description: The largest of those too small to draw.
        names:
          items:
            type: string
          type: array
          title: Names
          description: At layer 1, the first of its objects.
        more:
          type: integer
          title: More
          description: How many of its classes or objects are in none of these lists.
      type: object
      required:
      - layer
      - index
      - ids
      - label
      - objects
      - children
      - smaller
      - names
      - more
      title: Branch
    ClassDetail:
      properties:
        layer:
          type: integer
          title: Layer
          description: 1 for φ₁.
        index:
          type: integer
          title: Index
          description: Its place in the layer's vocabulary.
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: One id, or several for a ConceptNet set.
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
          description: How many listed objects lie under it.
        concepts:
          items:
            $ref: '#/components/schemas/Concept'
          type: array
          title: Concepts
          description: What each of `ids` means.
        path:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Path
          description: The classes above it, up to the root.
      type: object
      required:
      - layer
      - index
      - ids
      - label
      - objects
      - concepts
      - path
      title: ClassDetail
    Concept:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
      type: object
      required:
      - id
      - label
      - gloss
      title: Concept
    Corrections:
      properties:
        objects:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 100000
          title: Objects
          description: Object names.
        senses:
          patternProperties:
            ^[^\x00-\x08\x0e-\x1f\x7f]*$:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          maxProperties: 100000
          title: Senses
          description: The concept that each name must take.
          additionalProperties: true
        moves:
          items:
            $ref: '#/components/schemas/Move'
          type: array
          maxItems: 100000
          title: Moves
          description: Objects and classes to move.
        parents:
          patternProperties:
            ^[^\x00-\x08\x0e-\x1f\x7f]*$:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          maxProperties: 100000
          title: Parents
          description: 'A short form of `moves`: each name or class, and its new class.'
          additionalProperties: true
        keep:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 100000
          title: Keep
          description: Names to leave as they are.
        release:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 100000
          title: Release
          description: Kept names to abstract again.
      additionalProperties: false
      type: object
      title: Corrections
      description: The fields of `POST /trees` that correct or extend a base tree.
      examples:
      - moves:
        - name: tomato
          to: fruit
    Decision:
      properties:
        policy:
          type: string
          title: Policy
          description: The id of the policy that chose it.
        command:
          type: string
          title: Command
        index:
          type: integer
          title: Index
          description: Its place in `commands`.
        probabilities:
          items:
            type: number
          type: array
          title: Probabilities
          description: One for each of `commands`.
        value:
          type: number
          title: Value
          description: The discounted reward that the policy expects from here.
        memory:
          type: string
          title: Memory
          description: Opaque; send it back with the next step.
        logits:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          title: Logits
          description: 'With `explain`: each layer''s logit for each command, from the text itself to the root.'
        warning:
          anyOf:
          - type: string
          - type: 'null'
          title: Warning
          description: 'A reason not to trust this choice: the goal is missing, most verbs or words are new to the
            policy, `memory` is full, or the policy was trained with another `linker`.'
      type: object
      required:
      - policy
      - command
      - index
      - probabilities
      - value
      - memory
      title: Decision
      description: The chosen command.
    Decisions:
      properties:
        decisions:
          items:
            $ref: '#/components/schemas/Decision'
          type: array
          title: Decisions
      type: object
      required:
      - decisions
      title: Decisions
    Effect:
      properties:
        cause:
          anyOf:
          - type: string
          - type: 'null'
          title: Cause
          description: The corrected name or class id. Null if no one correction did it.
        layer:
          anyOf:
          - type: integer
          - type: 'null'
          title: Layer
          description: The layer of a class that was moved, or 0 for a name.
        before:
          items:
            type: string
          type: array
          title: Before
          description: Their labels, φ₁ first. Empty for names that are not abstracted.
        after:
          items:
            type: string
          type: array
          title: After
        objects:
          type: integer
          title: Objects
        names:
          items:
            type: string
          type: array
          title: Names
          description: The first of them.
      type: object
      required:
      - cause
      - layer
      - before
      - after
      - objects
      - names
      title: Effect
      description: Objects that go the same way for the same reason. One that is corrected by name is here even
        if it stays.
    Effects:
      properties:
        effects:
          items:
            $ref: '#/components/schemas/Effect'
          type: array
          title: Effects
          description: The largest first.
        notes:
          items:
            $ref: '#/components/schemas/Note'
          type: array
          title: Notes
          description: What the corrections do besides what they ask for.
        folded:
          items:
            type: array
            maxItems: 2
            minItems: 2
            items:
              type: string
          type: array
          title: Folded
          description: '[name or class id, label] for each move under a concept that is no class, and so does not
            show.'
      type: object
      required:
      - effects
      - notes
      - folded
      title: Effects
    EntitiesQuestion:
      properties:
        tree:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          title: Tree
          description: 'A tree''s name or id. Default: "default".'
          examples:
          - default
        modifiers:
          type: boolean
          title: Modifiers
          description: 'Also abstract listed names that modify another noun, as in "goblin corpse". Default: false.'
        entities:
          items:
            type: string
            maxLength: 200
          type: array
          maxItems: 50000
          title: Entities
          examples:
          - - apple
            - fridge
        triples:
          items:
            type: array
            maxItems: 3
            minItems: 3
            items:
              type: string
              maxLength: 200
          type: array
          maxItems: 50000
          title: Triples
          examples:
          - - - apple
              - in
              - fridge
      additionalProperties: false
      type: object
      required:
      - entities
      title: EntitiesQuestion
      examples:
      - tree: default
        entities:
        - apple
        - fridge
        triples:
        - - apple
          - in
          - fridge
    Folded:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
        into:
          type: string
          title: Into
          description: The label of the nearest concept above it that is a class.
      type: object
      required:
      - id
      - label
      - objects
      - into
      title: Folded
      description: An inner concept of the mined graph that is no class at any layer.
    Hit:
      properties:
        kind:
          type: string
          enum:
          - object
          - class
          title: Kind
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        place:
          anyOf:
          - $ref: '#/components/schemas/LayerClass'
          - type: 'null'
          description: The class, or the object's class at φ₁. Null if kept.
        match:
          type: string
          enum:
          - exact
          - part
          - near
          - unlisted
          title: Match
          description: 'exact: the name in either number, or its id. part: it holds what was typed. near: it is
            only spelt alike. unlisted: what was typed, which the tree does not list.'
      type: object
      required:
      - kind
      - label
      - gloss
      - place
      - match
      title: Hit
    LayerClass:
      properties:
        layer:
          type: integer
          title: Layer
          description: 1 for φ₁.
        index:
          type: integer
          title: Index
          description: Its place in the layer's vocabulary.
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: One id, or several for a ConceptNet set.
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
          description: How many listed objects lie under it.
      type: object
      required:
      - layer
      - index
      - ids
      - label
      - objects
      title: LayerClass
    LayerCut:
      properties:
        classes:
          type: integer
          title: Classes
          description: How many classes hold a listed object.
        entropy:
          type: number
          title: Entropy
          description: In bits, with every listed object equally likely.
        largest:
          items:
            prefixItems:
            - type: string
            - type: integer
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Largest
          description: The largest classes, as [label, objects].
        layer:
          type: integer
          title: Layer
      type: object
      required:
      - classes
      - entropy
      - largest
      - layer
      title: LayerCut
    Layers:
      properties:
        tree:
          type: string
          title: Tree
        objects:
          type: integer
          title: Objects
        entropy:
          type: number
          title: Entropy
          description: The entropy of s₀, where each object is its own class. Kept names are left out.
        coverage:
          $ref: '#/components/schemas/StatusCounts'
        layers:
          items:
            $ref: '#/components/schemas/LayerCut'
          type: array
          title: Layers
          description: The layers after collapse, φ₁ first.
        mined_by:
          type: string
          enum:
          - depth
          - step
          title: Mined By
          description: Cuts are by depth from the root, or in a tree of ConceptNet sets by steps up from each object.
        mined:
          items:
            $ref: '#/components/schemas/MinedCut'
          type: array
          title: Mined
          description: The cuts before collapse, finest first.
        folded_concepts:
          type: integer
          title: Folded Concepts
          description: How many inner concepts are no class at any layer.
        largest_folded:
          items:
            $ref: '#/components/schemas/Folded'
          type: array
          title: Largest Folded
      type: object
      required:
      - tree
      - objects
      - entropy
      - coverage
      - layers
      - mined_by
      - mined
      - folded_concepts
      - largest_folded
      title: Layers
    ListedObject:
      properties:
        name:
          type: string
          title: Name
        concept:
          anyOf:
          - type: string
          - type: 'null'
          title: Concept
        status:
          type: string
          enum:
          - linked
          - unknown
          - guessed
          - contested
          - kept
          title: Status
          description: 'unknown: no source has it. guessed: placed by its parts or spelling. contested: it has a
            runner-up, and a confidence under 0.9. kept: never abstracted.'
      type: object
      required:
      - name
      - concept
      - status
      title: ListedObject
    MinedCut:
      properties:
        classes:
          type: integer
          title: Classes
          description: How many classes hold a listed object.
        entropy:
          type: number
          title: Entropy
          description: In bits, with every listed object equally likely.
        largest:
          items:
            prefixItems:
            - type: string
            - type: integer
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Largest
          description: The largest classes, as [label, objects].
        depth:
          type: integer
          title: Depth
          description: Its depth or step, as `mined_by` says.
        folded:
          type: boolean
          title: Folded
          description: No layer stands for this depth.
      type: object
      required:
      - classes
      - entropy
      - largest
      - depth
      - folded
      title: MinedCut
    Move:
      properties:
        name:
          type: string
          maxLength: 1200
          minLength: 1
          pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          title: Name
          description: An object's name, or a class's label or id.
        layer:
          anyOf:
          - type: integer
            maximum: 20.0
            minimum: 0.0
          - type: 'null'
          title: Layer
          description: The class's layer, or 0 for an object. If it is left out, a listed object is meant, or else
            the class at its highest layer.
        to:
          anyOf:
          - type: string
            maxLength: 1200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          - type: 'null'
          title: To
          description: A class's label or id, or user:NAME for a new class. Null moves an object back to the place
            of its own sense.
      additionalProperties: false
      type: object
      required:
      - name
      - to
      title: Move
      description: An object, or a class with exactly the objects that it has at its layer, goes under another class.
    NodeDetail:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        layers:
          items:
            type: integer
          type: array
          title: Layers
          description: The layers in which it names a class. Empty if it was folded.
        parents:
          items:
            $ref: '#/components/schemas/Parent'
          type: array
          title: Parents
        path:
          items:
            $ref: '#/components/schemas/Ancestor'
          type: array
          title: Path
          description: The concepts above it, up to the root.
      type: object
      required:
      - id
      - label
      - gloss
      - layers
      - parents
      - path
      title: NodeDetail
    Note:
      properties:
        cause:
          anyOf:
          - type: string
          - type: 'null'
          title: Cause
          description: The corrected name or class id. Null if no one correction did it.
        layer:
          anyOf:
          - type: integer
          - type: 'null'
          title: Layer
          description: The layer of a class that was moved, or 0 for a name.
        kind:
          type: string
          enum:
          - dissolved
          - excepted
          - replaced
          - folded
          - namesake
          - added
          title: Kind
          description: 'dissolved: a class is gone. excepted: some of a moved class''s objects have other corrections.
            replaced: a correction that the tree had no longer holds. folded: the target is no class. namesake:
            a name that is both an object and a class was taken as the object. added: a moved name was neither an
            object nor a class, and is now an object.'
        text:
          type: string
          title: Text
      type: object
      required:
      - cause
      - layer
      - kind
      - text
      title: Note
    ObjectDetail:
      properties:
        name:
          type: string
          title: Name
        concept:
          anyOf:
          - type: string
          - type: 'null'
          title: Concept
        status:
          type: string
          enum:
          - linked
          - unknown
          - guessed
          - contested
          - kept
          title: Status
          description: 'unknown: no source has it. guessed: placed by its parts or spelling. contested: it has a
            runner-up, and a confidence under 0.9. kept: never abstracted.'
        listed:
          type: boolean
          title: Listed
          description: False for an object that is placed on the fly.
        reason:
          type: string
          title: Reason
          description: Why it took its sense.
        under:
          anyOf:
          - $ref: '#/components/schemas/Concept'
          - type: 'null'
          description: What it was put under, if its own concept does not decide its classes.
        moved:
          type: boolean
          title: Moved
          description: A correction moved it, so it can go back to the place of its own sense.
        classes:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Classes
          description: Its class at each layer, φ₁ first.
        senses:
          items:
            $ref: '#/components/schemas/Sense'
          type: array
          title: Senses
          description: Its sense, then the runners-up, then the name's other senses.
      type: object
      required:
      - name
      - concept
      - status
      - listed
      - reason
      - under
      - moved
      - classes
      - senses
      title: ObjectDetail
    Page_Concept_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/Concept'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[Concept]
    Page_Hit_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/Hit'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[Hit]
    Page_LayerClass_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[LayerClass]
    Page_ListedObject_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/ListedObject'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[ListedObject]
    Page_ObjectDetail_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/ObjectDetail'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[ObjectDetail]
    Parent:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        origin:
          type: string
          title: Origin
          description: Where the edge came from.
        followed:
          type: boolean
          title: Followed
          description: The tree follows one parent, or each term of a ConceptNet set.
      type: object
      required:
      - id
      - label
      - gloss
      - origin
      - followed
      title: Parent
    Question:
      properties:
        samples:
          items:
            type: array
            maxItems: 2
            minItems: 2
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 50000
          minItems: 1
          title: Samples
          description: The examples, as [object, label] pairs. A label may be a place, an action or a category.
          examples:
          - - - apple
              - fridge
            - - cheese
              - fridge
            - - shirt
              - wardrobe
            - - coat
              - wardrobe
        objects:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 10000
          title: Objects
          description: The names to predict a label for. With none, the answer has only the rule.
          examples:
          - - pear
            - jeans
        encoder:
          type: boolean
          title: Encoder
          description: 'Also use the sentence encoder, which `kgcache sources import encoder` fetches. Default:
            false.'
      additionalProperties: false
      type: object
      required:
      - samples
      - objects
      title: Question
      examples:
      - samples:
        - - apple
          - fridge
        - - cheese
          - fridge
        - - shirt
          - wardrobe
        - - coat
          - wardrobe
        objects:
        - pear
        - jeans
    Samples:
      properties:
        samples:
          items:
            prefixItems:
            - type: string
              maxLength: 100000
            - type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
            type: array
            maxItems: 2
            minItems: 2
          type: array
          maxItems: 50000
          minItems: 1
          title: Samples
          description: '[object or state, label] pairs. A label is a best action or a goal location.'
          examples:
          - - - apple
              - fridge
            - - pear
              - fridge
            - - shirt
              - wardrobe
            - - coat
              - wardrobe
      additionalProperties: false
      type: object
      required:
      - samples
      title: Samples
      examples:
      - samples:
        - - apple
          - fridge
        - - pear
          - fridge
        - - shirt
          - wardrobe
        - - coat
          - wardrobe
    Sense:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        kind:
          type: string
          title: Kind
          description: The label of its parent, which tells senses of one word apart.
        confidence:
          anyOf:
          - type: number
          - type: 'null'
          title: Confidence
          description: Null for a sense that was not among the front-runners.
      type: object
      required:
      - id
      - label
      - gloss
      - kind
      - confidence
      title: Sense
    SourceList:
      properties:
        sources:
          items:
            $ref: '#/components/schemas/SourceSummary'
          type: array
          title: Sources
      type: object
      required:
      - sources
      title: SourceList
    SourceSummary:
      properties:
        name:
          type: string
          title: Name
          description: What a tree's `source` calls it.
        title:
          type: string
          title: Title
        ready:
          type: boolean
          title: Ready
          description: Built in, imported or cached. If not, a build needs its live service.
        licence:
          type: string
          title: Licence
      type: object
      required:
      - name
      - title
      - ready
      - licence
      title: SourceSummary
    StatusCounts:
      properties:
        linked:
          type: integer
          title: Linked
          description: 'Default: 0.'
        contested:
          type: integer
          title: Contested
          description: 'Default: 0.'
        guessed:
          type: integer
          title: Guessed
          description: 'Default: 0.'
        unknown:
          type: integer
          title: Unknown
          description: 'Default: 0.'
        kept:
          type: integer
          title: Kept
          description: 'Default: 0.'
      type: object
      title: StatusCounts
      description: How many listed objects have each status.
    Step:
      properties:
        goal:
          anyOf:
          - type: string
            maxLength: 8000
          - type: 'null'
          title: Goal
          description: The task as the game states it, at every step or the first.
        observation:
          type: string
          maxLength: 20000
          title: Observation
          description: The game's last reply; it may be raw, banner and status line included.
        commands:
          items:
            type: string
            maxLength: 1000
          type: array
          maxItems: 8192
          minItems: 1
          title: Commands
          description: The admissible commands.
        description:
          anyOf:
          - type: string
            maxLength: 20000
          - type: 'null'
          title: Description
          description: What `look` would say.
        inventory:
          anyOf:
          - type: string
            maxLength: 20000
          - type: 'null'
          title: Inventory
          description: What `inventory` would say.
        reward:
          type: number
          title: Reward
          description: 'The change in score at the last step. Default: 0.0.'
        last_command:
          anyOf:
          - type: string
            maxLength: 1000
          - type: 'null'
          title: Last Command
          description: What was really played, if not the last reply's command.
        memory:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
          title: Memory
          description: The last reply's; leave it out at an episode's start.
        greedy:
          type: boolean
          title: Greedy
          description: 'Take the likeliest command instead of sampling. Default: false.'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Seed
          description: Makes sampling repeatable; it is mixed with the step count.
        explain:
          type: boolean
          title: Explain
          description: 'Add each layer''s logits. Default: false.'
      additionalProperties: false
      type: object
      required:
      - observation
      - commands
      title: Step
      description: What a player sees.
      examples:
      - commands:
        - insert peach into fridge
        - put peach on sofa
        - look
        goal: Put everything in its place.
        inventory: 'You are carrying: a peach.'
        observation: You take the peach.
    Steps:
      properties:
        steps:
          items:
            $ref: '#/components/schemas/Step'
          type: array
          maxItems: 1024
          minItems: 1
          title: Steps
          description: One for each episode.
      additionalProperties: false
      type: object
      required:
      - steps
      title: Steps
      examples:
      - steps:
        - commands:
          - insert peach into fridge
          - put peach on sofa
          - look
          goal: Put everything in its place.
          inventory: 'You are carrying: a peach.'
          observation: You take the peach.
    Term:
      properties:
        ids:
          items:
            type: string
          type: array
          title: Ids
        label:
          type: string
          title: Label
      type: object
      required:
      - ids
      - label
      title: Term
    TextQuestion:
      properties:
        tree:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          title: Tree
          description: 'A tree''s name or id. Default: "default".'
          examples:
          - default
        modifiers:
          type: boolean
          title: Modifiers
          description: 'Also abstract listed names that modify another noun, as in "goblin corpse". Default: false.'
        only_listed:
          type: boolean
          title: Only Listed
          description: 'Leave alone the objects that the tree does not list. Default: false.'
        annotate:
          items:
            type: integer
          type: array
          maxItems: 20
          title: Annotate
          description: 'Layers, from 1, whose classes follow each name in `annotated`: "apple (fruit, food)".'
        articles:
          type: boolean
          title: Articles
          description: 'Make "a" and "an" in `phi` suit the class that follows. Default: false.'
        text:
          type: string
          maxLength: 100000
          title: Text
          examples:
          - Put the dirty socks in the washing machine.
      additionalProperties: false
      type: object
      required:
      - text
      title: TextQuestion
      examples:
      - tree: default
        text: Put the dirty socks in the washing machine.
    TreeRequest:
      properties:
        objects:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 100000
          title: Objects
          description: Object names.
        senses:
          patternProperties:
            ^[^\x00-\x08\x0e-\x1f\x7f]*$:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          maxProperties: 100000
          title: Senses
          description: The concept that each name must take.
          additionalProperties: true
        moves:
          items:
            $ref: '#/components/schemas/Move'
          type: array
          maxItems: 100000
          title: Moves
          description: Objects and classes to move.
        parents:
          patternProperties:
            ^[^\x00-\x08\x0e-\x1f\x7f]*$:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          maxProperties: 100000
          title: Parents
          description: 'A short form of `moves`: each name or class, and its new class.'
          additionalProperties: true
        keep:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 100000
          title: Keep
          description: Names to leave as they are.
        release:
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 100000
          title: Release
          description: Kept names to abstract again.
        texts:
          items:
            type: string
            maxLength: 100000
          type: array
          maxItems: 1024
          title: Texts
          description: Game texts to find objects in.
        edges:
          items:
            type: array
            maxItems: 2
            minItems: 2
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          type: array
          maxItems: 200000
          title: Edges
          description: Your own tree, as [child, parent] pairs.
        base:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          - type: 'null'
          title: Base
          description: A tree to derive from. Objects that you do not correct keep their classes.
        source:
          anyOf:
          - type: string
            maxLength: 40
            minLength: 1
          - items:
              type: string
              maxLength: 40
              minLength: 1
            type: array
            maxItems: 8
            minItems: 1
          - type: 'null'
          title: Source
          description: 'A source that `GET /sources` lists, or several to weigh. Default: wordnet.'
        sets:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Sets
          description: Make ConceptNet's classes the paper's sets of parents, rather than clusters.
        depth:
          anyOf:
          - type: integer
            maximum: 20.0
            minimum: 1.0
          - type: 'null'
          title: Depth
          description: 'The most layers to keep. Default: 6.'
        collapse:
          anyOf:
          - type: string
            enum:
            - auto
            - none
          - items:
              type: integer
              maximum: 100.0
              minimum: 1.0
            type: array
          - type: 'null'
          title: Collapse
          description: auto (the default) chooses layers by information, none keeps every depth, and a list names
            the depths to fold.
        nouns:
          anyOf:
          - type: string
            enum:
            - objects
            - all
          - type: 'null'
          title: Nouns
          description: 'Which unlisted nouns are mentions: objects (default) or all.'
        name:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x08\x0e-\x1f\x7f]*$
          title: Name
        replace:
          type: boolean
          title: Replace
          description: 'Take the name from another tree, which stays under its id. Default: false.'
      additionalProperties: false
      type: object
      required:
      - name
      title: TreeRequest
      description: Options left out are the base tree's, or else the defaults.
      examples:
      - name: kitchen
        objects:
        - apple
        - pear
        - fridge
        - oven
    Vocabulary:
      properties:
        tree:
          type: string
          title: Tree
        layers:
          items:
            items:
              $ref: '#/components/schemas/Term'
            type: array
          type: array
          title: Layers
          description: '`layers[0]` is φ₁. The root comes first in each.'
      type: object
      required:
      - tree
      - layers
      title: Vocabulary
    Problem:
      title: Problem
      description: An error (RFC 9457). `detail` names the cause and the cure.
      type: object
      properties:
        detail:
          type: string
        status:
          type: integer
        title:
          type: string
        type:
          type: string
      required:
      - detail
      - status
      - title
      - type
    TextAnswer:
      title: TextAnswer
      description: '`phi[0]` is φ₁. Offsets count code points, and a mention''s `classes[i]` goes with `phi[i]`.'
      type: object
      properties:
        annotated:
          type: string
        linker:
          type: integer
        mentions:
          type: array
          items:
            $ref: '#/components/schemas/Mention'
        phi:
          type: array
          items:
            type: string
        tree:
          type: string
      required:
      - linker
      - mentions
      - phi
      - tree
    Mention:
      title: Mention
      description: '`start` and `end` count code points, and `classes[i]` goes with `phi[i]`.


        `listed` is the name that it matched, as the tree spells it. An unlisted object has none.'
      type: object
      properties:
        classes:
          type: array
          items:
            type: array
            items:
              type: string
        concept:
          anyOf:
          - type: string
          - type: 'null'
        end:
          type: integer
        kept:
          type: boolean
        listed:
          type: string
        start:
          type: integer
        text:
          type: string
      required:
      - classes
      - concept
      - end
      - start
      - text
    BatchAnswer:
      title: BatchAnswer
      description: '`originals[i]` leads from each `phi[i]` to the texts that have it.'
      type: object
      properties:
        linker:
          type: integer
        originals:
          type: array
          items:
            type: object
            additionalProperties:
              type: array
              items:
                type: string
        states:
          type: array
          items:
            $ref: '#/components/schemas/WordedState'
        tree:
          type: string
      required:
      - linker
      - states
      - tree
    WordedState:
      title: WordedState
      type: object
      properties:
        annotated:
          type: string
        mentions:
          type: array
          items:
            $ref: '#/components/schemas/Mention'
        phi:
          type: array
          items:
            type: string
      required:
      - mentions
      - phi
    EntitiesAnswer:
      title: EntitiesAnswer
      description: '`phi[i]` keeps the order and duplicates of the question, and its relations untouched.'
      type: object
      properties:
        entities:
          type: array
          items:
            $ref: '#/components/schemas/Entity'
        linker:
          type: integer
        phi:
          type: array
          items:
            $ref: '#/components/schemas/EntityLayer'
        tree:
          type: string
      required:
      - entities
      - linker
      - phi
      - tree
    Entity:
      title: Entity
      description: An entity that names no known object has no concept and no classes, and stays as it is in φ.
      type: object
      properties:
        classes:
          type: array
          items:
            type: array
            items:
              type: string
        concept:
          anyOf:
          - type: string
          - type: 'null'
        kept:
          type: boolean
        listed:
          type: string
        name:
          type: string
      required:
      - classes
      - concept
      - name
    EntityLayer:
      title: EntityLayer
      type: object
      properties:
        entities:
          type: array
          items:
            type: string
        triples:
          type: array
          items:
            type: array
            items:
              type: string
      required:
      - entities
      - triples
    Parsed:
      title: Parsed
      description: The field that was asked for, ready to send to `POST /trees` or to the analysis.
      type: object
      properties:
        edges:
          type: array
          items:
            type: array
            minItems: 2
            maxItems: 2
            items:
              type: string
        objects:
          type: array
          items:
            type: string
        samples:
          type: array
          items:
            type: array
            minItems: 2
            maxItems: 2
            items:
              type: string
        senses:
          type: object
          additionalProperties:
            type: string
        texts:
          type: array
          items:
            type: string
      required: []
    Preview:
      title: Preview
      description: What a file gives, how it was read, and how else it could be read.
      type: object
      properties:
        count:
          type: integer
          description: 'Default: 0.'
        summary:
          type: string
        rows:
          type: array
          items:
            type: array
            items:
              type: string
        last_rows:
          type: array
          items:
            type: array
            items:
              type: string
        objects:
          type: array
          items:
            type: string
        choices:
          type: array
          items:
            $ref: '#/components/schemas/Choice'
        notes:
          type: array
          items:
            type: string
        question:
          anyOf:
          - type: string
          - type: 'null'
        offer:
          anyOf:
          - enum:
            - edges
            - import
          - type: 'null'
        parsed:
          anyOf:
          - $ref: '#/components/schemas/Parsed'
          - type: 'null'
      required: []
    Choice:
      title: Choice
      description: A way in which the file could be read otherwise.
      type: object
      properties:
        option:
          type: string
        taken:
          anyOf:
          - type: string
          - type: 'null'
        values:
          type: array
          items:
            type: string
      required:
      - option
      - taken
      - values
    Health:
      title: Health
      type: object
      properties:
        linker:
          type: integer
        needs_token:
          type: boolean
        status:
          enum:
          - ok
        version:
          type: string
        writable:
          type: boolean
      required:
      - linker
      - needs_token
      - status
      - version
      - writable
    JobPage:
      title: JobPage
      type: object
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/Job'
      required:
      - jobs
    Job:
      title: Job
      type: object
      properties:
        created:
          type: string
        done:
          anyOf:
          - type: integer
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        id:
          type: string
        name:
          type: string
        result:
          anyOf:
          - $ref: '#/components/schemas/BuiltTree'
          - type: 'null'
        stage:
          anyOf:
          - type: string
          - type: 'null'
        state:
          enum:
          - cancelled
          - done
          - failed
          - queued
          - running
        total:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - created
      - done
      - error
      - id
      - name
      - result
      - stage
      - state
      - total
    Failure:
      title: Failure
      type: object
      properties:
        detail:
          type: string
        status:
          type: integer
      required:
      - detail
      - status
    BuiltTree:
      title: BuiltTree
      type: object
      properties:
        classes:
          type: array
          items:
            type: integer
        coverage:
          $ref: '#/components/schemas/Coverage'
        created:
          type: string
        depth:
          type: integer
        edition:
          type: string
        folded:
          type: array
          items:
            type: integer
        id:
          type: string
        licences:
          type: array
          items:
            type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        names:
          type: array
          items:
            type: string
        notes:
          type: array
          items:
            type: string
        objects:
          type: integer
        policies:
          type: array
          items:
            type: string
        sources:
          type: array
          items:
            type: string
      required:
      - classes
      - coverage
      - created
      - depth
      - edition
      - folded
      - id
      - licences
      - name
      - names
      - objects
      - policies
      - sources
    Coverage:
      title: Coverage
      description: How many of the objects were placed, how many of those by a guess, and how many no source knows.
      type: object
      properties:
        guessed:
          type: integer
        placed:
          type: integer
        unknown:
          type: integer
        unknown_names:
          type: array
          items:
            type: string
      required:
      - guessed
      - placed
      - unknown
      - unknown_names
    PolicyPage:
      title: PolicyPage
      type: object
      properties:
        policies:
          type: array
          items:
            $ref: '#/components/schemas/PolicySummary'
        total:
          type: integer
      required:
      - policies
      - total
    PolicySummary:
      title: PolicySummary
      type: object
      properties:
        created:
          type: string
        details:
          type: object
          additionalProperties: true
        id:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        names:
          type: array
          items:
            type: string
        tree:
          type: string
      required:
      - created
      - details
      - id
      - name
      - names
      - tree
    Predictions:
      title: Predictions
      type: object
      properties:
        tree:
          type: string
        linker:
          type: integer
        encoder:
          type: boolean
        labels:
          type: integer
        labels_listed:
          type: integer
        predictions:
          type: array
          items:
            $ref: '#/components/schemas/Prediction'
        rules:
          type: array
          items:
            $ref: '#/components/schemas/Rule'
      required:
      - tree
      - linker
      - encoder
      - labels
      - labels_listed
      - predictions
      - rules
    Prediction:
      title: Prediction
      type: object
      properties:
        object:
          type: string
        label:
          type: string
        probabilities:
          type: object
          additionalProperties:
            type: number
        novel:
          type: boolean
        resemblance:
          type: number
        classes:
          type: array
          items:
            type: string
        reason:
          $ref: '#/components/schemas/Reason'
      required:
      - object
      - label
      - probabilities
      - novel
      - resemblance
      - classes
      - reason
    Reason:
      title: Reason
      description: 'The predicted label''s score, and the parts that add up to it: `baseline` to `label_name`.'
      type: object
      properties:
        score:
          type: number
        baseline:
          type: number
        layers:
          type: array
          items:
            type: number
        wordnet:
          type: number
        words:
          type: number
        encoder:
          type: number
        label_name:
          type: number
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Support'
        times_seen:
          type: integer
      required:
      - score
      - baseline
      - layers
      - wordnet
      - words
      - encoder
      - label_name
      - examples
      - times_seen
    Support:
      title: Support
      description: An example that has the predicted label.
      type: object
      properties:
        object:
          type: string
        weight:
          type: number
      required:
      - object
      - weight
    Rule:
      title: Rule
      description: Clauses, of which the first that fits an object decides, and the samples that they get wrong.
      type: object
      properties:
        text:
          type: string
        bits:
          type: number
        clauses:
          type: integer
        exceptions:
          type: integer
        layer:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - text
      - bits
      - clauses
      - exceptions
    Document:
      title: Document
      type: object
      properties:
        format:
          type: string
        version:
          type: integer
        id:
          type: string
        checksum:
          type: string
        tree:
          $ref: '#/components/schemas/Tree'
      required:
      - format
      - version
      - id
      - tree
    Tree:
      title: Tree
      type: object
      properties:
        layers:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/Class'
        objects:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
        anchors:
          type: object
          additionalProperties:
            type: integer
        nodes:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Node'
        options:
          $ref: '#/components/schemas/Options'
        folded:
          type: array
          items:
            type: integer
        licences:
          type: array
          items:
            type: string
      required:
      - layers
      - objects
      - anchors
      - nodes
    Class:
      title: Class
      description: A class at one layer.
      type: object
      properties:
        ids:
          type: array
          items:
            type: string
        label:
          type: string
        parent:
          type: integer
          description: 'Default: 0.'
      required:
      - ids
      - label
    Entry:
      title: Entry
      description: An object and its place.
      type: object
      properties:
        name:
          type: string
        concept:
          anyOf:
          - type: string
          - type: 'null'
        leaf:
          type: integer
          description: 'Default: 0.'
        kept:
          type: boolean
          description: 'Default: false.'
        evidence:
          $ref: '#/components/schemas/Evidence'
        under:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - name
    Evidence:
      title: Evidence
      description: Why a name was linked to its concept.
      type: object
      properties:
        reason:
          type: string
        guessed:
          type: boolean
          description: 'Default: false.'
        confidence:
          type: number
          description: 'Default: 1.0.'
        runners_up:
          type: array
          items:
            type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: string
            - type: number
            items: false
      required: []
    Node:
      title: Node
      description: A concept of the mined graph, as it was before collapse.
      type: object
      properties:
        label:
          type: string
        parents:
          type: array
          items:
            type: string
        origins:
          type: array
          items:
            type: string
        gloss:
          type: string
        members:
          type: array
          items:
            type: string
        top:
          type: integer
          description: 'Default: 0.'
        level:
          type: integer
          description: 'Default: 0.'
      required:
      - label
    Options:
      title: Options
      description: How the tree was made, so that another can be derived from it.
      type: object
      properties:
        sources:
          type: array
          items:
            type: string
          description: 'Default: ["wordnet"].'
        nouns:
          enum:
          - all
          - objects
          description: 'Default: "objects".'
        collapse:
          anyOf:
          - enum:
            - auto
            - none
          - type: array
            items:
              type: integer
          description: 'Default: "auto".'
        depth:
          anyOf:
          - type: integer
          - type: 'null'
        senses:
          type: object
          additionalProperties:
            type: string
        parents:
          type: object
          additionalProperties:
            type: string
      required: []
    Diff:
      title: Diff
      type: object
      properties:
        before:
          type: string
        after:
          type: string
        depth:
          type: array
          minItems: 2
          maxItems: 2
          items:
            type: integer
        added:
          type: array
          items:
            type: string
        removed:
          type: array
          items:
            type: string
        changed:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        unchanged:
          type: integer
        classes_added:
          type: array
          items:
            type: string
        classes_removed:
          type: array
          items:
            type: string
        nouns:
          type: array
          minItems: 2
          maxItems: 2
          items:
            type: string
        anchors_changed:
          type: integer
        layers:
          type: array
          items:
            $ref: '#/components/schemas/LayerMatch'
      required:
      - before
      - after
      - depth
      - added
      - removed
      - changed
      - unchanged
      - classes_added
      - classes_removed
      - nouns
      - anchors_changed
      - layers
    Change:
      title: Change
      type: object
      properties:
        name:
          type: string
        before:
          $ref: '#/components/schemas/Position'
        after:
          $ref: '#/components/schemas/Position'
      required:
      - name
      - before
      - after
    Position:
      title: Position
      description: An object's concept and classes in one tree.
      type: object
      properties:
        concept:
          anyOf:
          - type: string
          - type: 'null'
        classes:
          type: array
          items:
            type: array
            items:
              type: string
        labels:
          type: array
          items:
            type: string
        kept:
          type: boolean
      required:
      - concept
      - classes
      - labels
      - kept
    LayerMatch:
      title: LayerMatch
      description: Two layers that are compared. If the trees were cut in different ways, these are the two most
        alike.
      type: object
      properties:
        before:
          type: integer
        after:
          type: integer
        agreement:
          type: number
        regrouped:
          type: array
          items:
            type: string
      required:
      - before
      - after
      - agreement
      - regrouped
    Analysis:
      title: Analysis
      type: object
      properties:
        tree:
          type: string
        samples:
          type: integer
        labels:
          type: integer
        label_entropy:
          type: number
        baseline_error:
          type: number
        delta:
          type: number
        layers:
          type: array
          items:
            $ref: '#/components/schemas/LayerAnalysis'
        best_layer:
          type: integer
        disagreements:
          type: array
          items:
            $ref: '#/components/schemas/Disagreement'
        unabstracted:
          type: array
          items:
            type: string
      required:
      - tree
      - samples
      - labels
      - label_entropy
      - baseline_error
      - delta
      - layers
      - best_layer
      - disagreements
      - unabstracted
    LayerAnalysis:
      title: LayerAnalysis
      type: object
      properties:
        layer:
          type: integer
        classes:
          type: integer
        entropy:
          type: number
        entropy_drop:
          type: number
        mutual_information:
          type: number
        fano_floor:
          type: number
        prequential_bits:
          type: number
        exceptions:
          type: integer
        rule_bits:
          type: number
        occam_bound:
          type: number
        vacuous:
          type: boolean
        samples_for_10_percent:
          type: integer
      required:
      - layer
      - classes
      - entropy
      - entropy_drop
      - mutual_information
      - fano_floor
      - prequential_bits
      - exceptions
      - rule_bits
      - occam_bound
      - vacuous
      - samples_for_10_percent
    Disagreement:
      title: Disagreement
      description: A sample whose label is not the commonest of its class, at the layer to use.
      type: object
      properties:
        sample:
          type: string
        label:
          type: string
        phi:
          type: string
        expected:
          type: string
        count:
          type: integer
      required:
      - sample
      - label
      - phi
      - expected
      - count
    TreePage:
      title: TreePage
      type: object
      properties:
        total:
          type: integer
        trees:
          type: array
          items:
            $ref: '#/components/schemas/TreeSummary'
      required:
      - total
      - trees
    TreeSummary:
      title: TreeSummary
      type: object
      properties:
        classes:
          type: array
          items:
            type: integer
        coverage:
          $ref: '#/components/schemas/Coverage'
        created:
          type: string
        depth:
          type: integer
        edition:
          type: string
        folded:
          type: array
          items:
            type: integer
        id:
          type: string
        licences:
          type: array
          items:
            type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        names:
          type: array
          items:
            type: string
        objects:
          type: integer
        policies:
          type: array
          items:
            type: string
        sources:
          type: array
          items:
            type: string
      required:
      - classes
      - coverage
      - created
      - depth
      - edition
      - folded
      - id
      - licences
      - name
      - names
      - objects
      - policies
      - sources
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The server's KGCACHE_TOKEN, if it has one.
